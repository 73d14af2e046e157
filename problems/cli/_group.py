"""A command group that answers a mistake with one line."""

import sys
import warnings
from typing import Any

import click


class OneLineErrors(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        kwargs["standalone_mode"] = False
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _warn
                # Failed runs are printed with the table.
                warnings.filterwarnings("ignore", module=r"problems\.(cli|papers)")
                sys.exit(super().main(*args, **kwargs))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(error.exit_code)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except click.Abort:
            _fail("interrupted; with --out, the same command resumes", 130)
        except (ValueError, OSError, ImportError, RuntimeError, MemoryError) as error:
            _fail(str(error) or type(error).__name__, 1)


def _warn(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {' '.join(str(message).split())}", err=True)


def _fail(message: str, status: int) -> None:
    click.echo(f"Error: {' '.join(message.split())}", err=True)
    sys.exit(status)

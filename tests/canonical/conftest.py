import random

import pytest

from .zoo import ZOO


@pytest.fixture(params=ZOO)
def case(request):
    random.seed(0)  # ephemeral constants draw from the module
    return ZOO[request.param]

"""The instruction set, and the numbers by which the kernels know it."""

Gene = str | float

UNARY = ("SIN", "COS", "EXP", "LOG", "SQRT", "NOT")
BINARY = ("ADD", "SUB", "MUL", "DIV", "AND", "OR", "NAND", "NOR", "XOR")
STACK = ("DUP", "SWAP")
ARITHMETIC = ("ADD", "SUB", "MUL", "DIV", "SIN", "COS", "EXP", "LOG", "SQRT")
GATES = ("AND", "OR", "NAND", "NOR", "XOR", "NOT")

# An opcode is a position in this tuple. Constants come next, and then the inputs in order.
OPERATIONS = BINARY + UNARY + STACK
ADD, SUB, MUL, DIV, AND, OR, NAND, NOR, XOR, SIN, COS, EXP, LOG, SQRT, NOT, DUP, SWAP = range(17)
FIRST_UNARY = len(BINARY)
CONSTANT = len(OPERATIONS)
FIRST_INPUT = CONSTANT + 1

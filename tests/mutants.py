"""Make every small wrong version of a piece of code, to test the checks of the exercises."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Lt],
    ast.Eq: [ast.NotEq],
}
CONFUSED = [("sum", "mean"), ("min", "max"), ("minimum", "maximum"), ("std", "var")]
CONFUSED += [("zeros", "ones"), ("zeros_like", "ones_like"), ("any", "all")]
OTHER = dict(CONFUSED) | {b: a for a, b in CONFUSED}


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def replacements(node, arguments):
    """What a slip of the hand, or of the mind, might put in a node's place."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
        case ast.AugAssign(_, op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield ast.Pass()
        case ast.Compare(_, [op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.BoolOp(_, values):
            yield from values
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in arguments:
            yield ast.Constant(1)
            yield from (changed(node, id=other) for other in arguments if other != name)
        case ast.Name(name, ast.Load()) if name in OTHER:
            yield changed(node, id=OTHER[name])
        case ast.Attribute(_, name) if name in OTHER:
            yield changed(node, attr=OTHER[name])
        case ast.Call(function, values, keywords):
            yield from values[:1]
            if isinstance(function, ast.Attribute) and not values:
                yield function.value
            for keyword in keywords:
                yield changed(node, keywords=[k for k in keywords if k is not keyword])
        case ast.Assign() | ast.Return() | ast.Assert() | ast.If() | ast.Break():
            yield ast.Pass()


def mutants(code):
    """Yield (label, code) for each single change. A label reads "c1 - alpha -> c1"."""
    tree = ast.parse(code)
    for function in [node for node in tree.body if isinstance(node, ast.FunctionDef)]:
        arguments = [argument.arg for argument in function.args.args]
        nodes = [function, *(node for line in function.body for node in ast.walk(line))]
        for parent in nodes:
            for field, value in ast.iter_fields(parent):
                children = value if isinstance(value, list) else [value]
                for index, child in enumerate(children):
                    # A lone name or number says little, so its label shows what is around it.
                    lone = isinstance(child, ast.Name | ast.Constant)
                    before = first_line(parent if lone else child)
                    for new in replacements(child, arguments):
                        edited = [*children[:index], new, *children[index + 1 :]]
                        setattr(parent, field, edited if isinstance(value, list) else new)
                        mutant = f"{before} -> {first_line(parent if lone else new)}"
                        source = ast.unparse(tree)
                        setattr(parent, field, value)
                        yield mutant, source


def first_line(node):
    return ast.unparse(node).partition("\n")[0] if isinstance(node, ast.AST) else ""

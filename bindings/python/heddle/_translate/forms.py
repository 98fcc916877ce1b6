"""The C++ for each of NumPy's functions of single numbers."""

COMPARISONS = {
    "equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">=",
}  # fmt: skip
_SAME_NAME = (
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh hypot copysign nextafter rint "
    "fabs signbit"
)
_INVERSES = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "tan2")
_LEAST = "({0} < {1} || {0} != {0} ? {0} : {1})"
_GREATEST = "({0} > {1} || {0} != {0} ? {0} : {1})"
AND, OR, XOR = "({0} && {1})", "({0} || {1})", "({0} != {1})"

# By the name of NumPy's function: the text for reals, for integers and for bools.
FORMS: dict[str, tuple[str, ...]] = {
    "add": ("({0} + {1})", "heddle_add({0}, {1})", OR),
    "subtract": ("({0} - {1})", "heddle_subtract({0}, {1})"),
    "multiply": ("({0} * {1})", "heddle_multiply({0}, {1})", AND),
    "divide": ("({0} / {1})",),
    "floor_divide": ("heddle_floor_divide({0}, {1})",) * 2,
    "remainder": ("heddle_modulo({0}, {1})",) * 2,
    "fmod": ("fmod({0}, {1})", "heddle_remainder({0}, {1})"),
    "power": ("pow({0}, {1})", "heddle_power({0}, {1})"),
    "square": ("({0} * {0})", "heddle_multiply({0}, {0})"),
    "negative": ("(-{0})", "heddle_negate({0})"),
    "positive": ("{0}",) * 2,
    "conjugate": ("{0}",) * 2,
    "absolute": ("fabs({0})", "heddle_abs({0})", "{0}"),
    "sign": ("heddle_sign({0})",) * 2,
    "minimum": (_LEAST, "heddle_min({0}, {1})", AND),
    "maximum": (_GREATEST, "heddle_max({0}, {1})", OR),
    "fmin": ("fmin({0}, {1})", "heddle_min({0}, {1})", AND),
    "fmax": ("fmax({0}, {1})", "heddle_max({0}, {1})", OR),
    "left_shift": ("", "heddle_shift_left({0}, {1})"),
    "right_shift": ("", "heddle_shift_right({0}, {1})"),
    "bitwise_and": ("", "{type}({0} bitand {1})", AND),
    "bitwise_or": ("", "{type}({0} | {1})", OR),
    "bitwise_xor": ("", "{type}({0} ^ {1})", XOR),
    "bitwise_count": ("", "uint8_t(heddle_count_ones(heddle_abs({0})))"),
    "invert": ("", "{type}(~{0})", "(!{0})"),
    "logical_and": (AND,) * 3,
    "logical_or": (OR,) * 3,
    "logical_xor": ("(!{0} != !{1})",) * 3,
    "logical_not": ("(!{0})",) * 3,
    "radians": ("({0} * ({type}(M_PI) / 180))",),
    "degrees": ("({0} * (180 / {type}(M_PI)))",),
    **{name: (name + "({0})",) * 3 for name in ("isnan", "isinf", "isfinite")},
    **{name: (name + "({0})", "{0}", "{0}") for name in ("floor", "ceil", "trunc")},
    **{name: (name + "({all})",) for name in _SAME_NAME.split()},
    **{f"arc{name}": (f"a{name}({{all}})",) for name in _INVERSES},
    **{name: (f"({{0}} {mark} {{1}})",) * 3 for name, mark in COMPARISONS.items()},
}
FORMS |= {"deg2rad": FORMS["radians"], "rad2deg": FORMS["degrees"]}

# The same for complex numbers. `is_pythons` says whether all the operands are Python's own.
COMPLEX_FORMS = {
    **{
        name: FORMS[name][0]
        for name in ("add", "subtract", "multiply", "square", "negative", "positive", "equal", "not_equal")
    },
    **{name: f"hd::math::{name}({{0}})" for name in ("sqrt", "exp", "log", "sin", "cos", "sinh", "cosh")},
    "divide": "heddle_complex_divide({0}, {1}, {is_pythons})",
    "power": (
        "(heddle_complex_is_count({1}) ? heddle_complex_power({0}, {1}, {is_pythons}) "
        ": hd::math::pow({0}, {1}))"
    ),
    "conjugate": "hd::conj({0})",
    "absolute": "hypot({0}.real(), {0}.imag())",
    "isnan": "(isnan({0}.real()) || isnan({0}.imag()))",
    "isinf": "(isinf({0}.real()) || isinf({0}.imag()))",
    "isfinite": "(isfinite({0}.real()) && isfinite({0}.imag()))",
}

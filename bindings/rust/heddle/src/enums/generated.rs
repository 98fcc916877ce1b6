// Generated from include/heddle/heddle.h by scripts/generate-bindings. Don't edit.

enumeration! {
    /// What went wrong.
    ErrorCode;
    /// `HEDDLE_STATUS_INVALID_ARGUMENT` in C.
    InvalidArgument = 1, "invalid_argument";
    /// `HEDDLE_STATUS_DEVICE_UNAVAILABLE` in C.
    DeviceUnavailable = 2, "device_unavailable";
    /// `HEDDLE_STATUS_OUT_OF_MEMORY` in C.
    OutOfMemory = 3, "out_of_memory";
    /// `HEDDLE_STATUS_NOT_ACCESSIBLE` in C.
    NotAccessible = 4, "not_accessible";
    /// `HEDDLE_STATUS_SHAPE_MISMATCH` in C.
    ShapeMismatch = 5, "shape_mismatch";
    /// `HEDDLE_STATUS_OUT_OF_BOUNDS` in C.
    OutOfBounds = 6, "out_of_bounds";
    /// `HEDDLE_STATUS_CHECK_FAILED` in C.
    CheckFailed = 7, "check_failed";
    /// `HEDDLE_STATUS_NO_KERNEL_IMAGE` in C.
    NoKernelImage = 8, "no_kernel_image";
    /// `HEDDLE_STATUS_DEVICE_LOST` in C.
    DeviceLost = 9, "device_lost";
    /// `HEDDLE_STATUS_FORKED` in C.
    Forked = 10, "forked";
    /// `HEDDLE_STATUS_CAPTURING` in C.
    Capturing = 11, "capturing";
    /// `HEDDLE_STATUS_UNSUPPORTED` in C.
    Unsupported = 12, "unsupported";
    /// `HEDDLE_STATUS_VENDOR` in C.
    Vendor = 13, "vendor";
    /// `HEDDLE_STATUS_USE_AFTER_FREE` in C.
    UseAfterFree = 14, "use_after_free";
    /// `HEDDLE_STATUS_UNINITIALISED_READ` in C.
    UninitialisedRead = 15, "uninitialised_read";
    /// `HEDDLE_STATUS_DATA_RACE` in C.
    DataRace = 16, "data_race";
    /// `HEDDLE_STATUS_TYPE_MISMATCH` in C.
    TypeMismatch = 17, "type_mismatch";
    /// `HEDDLE_STATUS_COMPILE_FAILED` in C.
    CompileFailed = 18, "compile_failed";
    /// `HEDDLE_STATUS_FILE` in C.
    File = 19, "file";
    /// `HEDDLE_STATUS_OVERFLOW` in C.
    Overflow = 20, "overflow";
    /// `HEDDLE_STATUS_INTERRUPTED` in C.
    Interrupted = 21, "interrupted";
    /// `HEDDLE_STATUS_UNKNOWN` in C.
    Unknown = 255, "unknown";
}

enumeration! {
    /// A way of running loops.
    Policy;
    /// `HEDDLE_POLICY_SEQUENTIAL` in C.
    Sequential = 1, "sequential";
    /// `HEDDLE_POLICY_THREADS` in C.
    Threads = 2, "threads";
    /// `HEDDLE_POLICY_CUDA` in C.
    Cuda = 3, "cuda";
    /// `HEDDLE_POLICY_HIP` in C.
    Hip = 4, "hip";
    /// `HEDDLE_POLICY_SYCL` in C.
    Sycl = 5, "sycl";
    /// `HEDDLE_POLICY_SIM` in C.
    Sim = 6, "sim";
}

enumeration! {
    /// A hint for choosing among queues that all have work ready.
    Priority;
    /// `HEDDLE_PRIORITY_NORMAL` in C.
    Normal = 0, "normal";
    /// `HEDDLE_PRIORITY_HIGH` in C.
    High = 1, "high";
    /// `HEDDLE_PRIORITY_LOW` in C.
    Low = 2, "low";
}

enumeration! {
    /// A kind of memory.
    MemoryKind;
    /// `HEDDLE_MEMORY_HOST` in C.
    Host = 0, "host";
    /// `HEDDLE_MEMORY_PINNED` in C.
    Pinned = 1, "pinned";
    /// `HEDDLE_MEMORY_DEVICE` in C.
    Device = 2, "device";
    /// `HEDDLE_MEMORY_UNIFIED` in C.
    Unified = 3, "unified";
}

enumeration! {
    /// How unified memory will be used.
    Advice;
    /// `HEDDLE_ADVICE_NORMAL` in C.
    Normal = 0, "normal";
    /// `HEDDLE_ADVICE_READ_MOSTLY` in C.
    ReadMostly = 1, "read_mostly";
    /// `HEDDLE_ADVICE_PREFER_DEVICE` in C.
    PreferDevice = 2, "prefer_device";
    /// `HEDDLE_ADVICE_PREFER_HOST` in C.
    PreferHost = 3, "prefer_host";
}

enumeration! {
    /// Whether a device's kernels can use a pointer.
    Accessible;
    /// `HEDDLE_ACCESSIBLE_YES` in C.
    Yes = 0, "yes";
    /// `HEDDLE_ACCESSIBLE_NO` in C.
    No = 1, "no";
    /// `HEDDLE_ACCESSIBLE_UNKNOWN` in C.
    Unknown = 2, "unknown";
}

enumeration! {
    /// An element type.
    DType;
    /// `HEDDLE_DTYPE_BOOL` in C.
    Bool = 1, "bool";
    /// `HEDDLE_DTYPE_INT8` in C.
    Int8 = 2, "int8";
    /// `HEDDLE_DTYPE_INT16` in C.
    Int16 = 3, "int16";
    /// `HEDDLE_DTYPE_INT32` in C.
    Int32 = 4, "int32";
    /// `HEDDLE_DTYPE_INT64` in C.
    Int64 = 5, "int64";
    /// `HEDDLE_DTYPE_UINT8` in C.
    UInt8 = 6, "uint8";
    /// `HEDDLE_DTYPE_UINT16` in C.
    UInt16 = 7, "uint16";
    /// `HEDDLE_DTYPE_UINT32` in C.
    UInt32 = 8, "uint32";
    /// `HEDDLE_DTYPE_UINT64` in C.
    UInt64 = 9, "uint64";
    /// `HEDDLE_DTYPE_FLOAT16` in C.
    Float16 = 10, "float16";
    /// `HEDDLE_DTYPE_FLOAT32` in C.
    Float32 = 11, "float32";
    /// `HEDDLE_DTYPE_FLOAT64` in C.
    Float64 = 12, "float64";
    /// `HEDDLE_DTYPE_BFLOAT16` in C.
    BFloat16 = 13, "bfloat16";
    /// `HEDDLE_DTYPE_COMPLEX64` in C.
    Complex64 = 14, "complex64";
    /// `HEDDLE_DTYPE_COMPLEX128` in C.
    Complex128 = 15, "complex128";
}

enumeration! {
    /// An element-wise operation, named as in the Python array API standard.
    Op;
    /// `HEDDLE_OP_ABS` in C.
    Abs = 0, "abs";
    /// `HEDDLE_OP_ACOS` in C.
    Acos = 1, "acos";
    /// `HEDDLE_OP_ACOSH` in C.
    Acosh = 2, "acosh";
    /// `HEDDLE_OP_ASIN` in C.
    Asin = 3, "asin";
    /// `HEDDLE_OP_ASINH` in C.
    Asinh = 4, "asinh";
    /// `HEDDLE_OP_ATAN` in C.
    Atan = 5, "atan";
    /// `HEDDLE_OP_ATANH` in C.
    Atanh = 6, "atanh";
    /// `HEDDLE_OP_BITWISE_INVERT` in C.
    BitwiseInvert = 7, "bitwise_invert";
    /// `HEDDLE_OP_CBRT` in C.
    Cbrt = 8, "cbrt";
    /// `HEDDLE_OP_CEIL` in C.
    Ceil = 9, "ceil";
    /// `HEDDLE_OP_COS` in C.
    Cos = 10, "cos";
    /// `HEDDLE_OP_COSH` in C.
    Cosh = 11, "cosh";
    /// `HEDDLE_OP_ERF` in C.
    Erf = 12, "erf";
    /// `HEDDLE_OP_EXP` in C.
    Exp = 13, "exp";
    /// `HEDDLE_OP_EXP2` in C.
    Exp2 = 14, "exp2";
    /// `HEDDLE_OP_EXPM1` in C.
    Expm1 = 15, "expm1";
    /// `HEDDLE_OP_FLOOR` in C.
    Floor = 16, "floor";
    /// `HEDDLE_OP_ISFINITE` in C.
    Isfinite = 17, "isfinite";
    /// `HEDDLE_OP_ISINF` in C.
    Isinf = 18, "isinf";
    /// `HEDDLE_OP_ISNAN` in C.
    Isnan = 19, "isnan";
    /// `HEDDLE_OP_LOG` in C.
    Log = 20, "log";
    /// `HEDDLE_OP_LOG10` in C.
    Log10 = 21, "log10";
    /// `HEDDLE_OP_LOG1P` in C.
    Log1p = 22, "log1p";
    /// `HEDDLE_OP_LOG2` in C.
    Log2 = 23, "log2";
    /// `HEDDLE_OP_LOGICAL_NOT` in C.
    LogicalNot = 24, "logical_not";
    /// `HEDDLE_OP_NEGATIVE` in C.
    Negative = 25, "negative";
    /// `HEDDLE_OP_POSITIVE` in C.
    Positive = 26, "positive";
    /// `HEDDLE_OP_RECIPROCAL` in C.
    Reciprocal = 27, "reciprocal";
    /// `HEDDLE_OP_ROUND` in C.
    Round = 28, "round";
    /// `HEDDLE_OP_SIGN` in C.
    Sign = 29, "sign";
    /// `HEDDLE_OP_SIGNBIT` in C.
    Signbit = 30, "signbit";
    /// `HEDDLE_OP_SIN` in C.
    Sin = 31, "sin";
    /// `HEDDLE_OP_SINH` in C.
    Sinh = 32, "sinh";
    /// `HEDDLE_OP_SQRT` in C.
    Sqrt = 33, "sqrt";
    /// `HEDDLE_OP_SQUARE` in C.
    Square = 34, "square";
    /// `HEDDLE_OP_TAN` in C.
    Tan = 35, "tan";
    /// `HEDDLE_OP_TANH` in C.
    Tanh = 36, "tanh";
    /// `HEDDLE_OP_TRUNC` in C.
    Trunc = 37, "trunc";
    /// `HEDDLE_OP_ADD` in C.
    Add = 38, "add";
    /// `HEDDLE_OP_ATAN2` in C.
    Atan2 = 39, "atan2";
    /// `HEDDLE_OP_BITWISE_AND` in C.
    BitwiseAnd = 40, "bitwise_and";
    /// `HEDDLE_OP_BITWISE_LEFT_SHIFT` in C.
    BitwiseLeftShift = 41, "bitwise_left_shift";
    /// `HEDDLE_OP_BITWISE_OR` in C.
    BitwiseOr = 42, "bitwise_or";
    /// `HEDDLE_OP_BITWISE_RIGHT_SHIFT` in C.
    BitwiseRightShift = 43, "bitwise_right_shift";
    /// `HEDDLE_OP_BITWISE_XOR` in C.
    BitwiseXor = 44, "bitwise_xor";
    /// `HEDDLE_OP_COPYSIGN` in C.
    Copysign = 45, "copysign";
    /// `HEDDLE_OP_DIVIDE` in C.
    Divide = 46, "divide";
    /// `HEDDLE_OP_EQUAL` in C.
    Equal = 47, "equal";
    /// `HEDDLE_OP_FLOOR_DIVIDE` in C.
    FloorDivide = 48, "floor_divide";
    /// `HEDDLE_OP_GREATER` in C.
    Greater = 49, "greater";
    /// `HEDDLE_OP_GREATER_EQUAL` in C.
    GreaterEqual = 50, "greater_equal";
    /// `HEDDLE_OP_HYPOT` in C.
    Hypot = 51, "hypot";
    /// `HEDDLE_OP_LESS` in C.
    Less = 52, "less";
    /// `HEDDLE_OP_LESS_EQUAL` in C.
    LessEqual = 53, "less_equal";
    /// `HEDDLE_OP_LOGADDEXP` in C.
    Logaddexp = 54, "logaddexp";
    /// `HEDDLE_OP_LOGICAL_AND` in C.
    LogicalAnd = 55, "logical_and";
    /// `HEDDLE_OP_LOGICAL_OR` in C.
    LogicalOr = 56, "logical_or";
    /// `HEDDLE_OP_LOGICAL_XOR` in C.
    LogicalXor = 57, "logical_xor";
    /// `HEDDLE_OP_MAXIMUM` in C.
    Maximum = 58, "maximum";
    /// `HEDDLE_OP_MINIMUM` in C.
    Minimum = 59, "minimum";
    /// `HEDDLE_OP_MULTIPLY` in C.
    Multiply = 60, "multiply";
    /// `HEDDLE_OP_NOT_EQUAL` in C.
    NotEqual = 61, "not_equal";
    /// `HEDDLE_OP_POW` in C.
    Pow = 62, "pow";
    /// `HEDDLE_OP_REMAINDER` in C.
    Remainder = 63, "remainder";
    /// `HEDDLE_OP_SUBTRACT` in C.
    Subtract = 64, "subtract";
    /// `HEDDLE_OP_CLIP` in C.
    Clip = 65, "clip";
    /// `HEDDLE_OP_WHERE` in C.
    Where = 66, "where";
    /// `HEDDLE_OP_CONJ` in C.
    Conj = 67, "conj";
    /// `HEDDLE_OP_IMAG` in C.
    Imag = 68, "imag";
    /// `HEDDLE_OP_REAL` in C.
    Real = 69, "real";
    /// `HEDDLE_OP_NEXTAFTER` in C.
    Nextafter = 70, "nextafter";
}

enumeration! {
    /// A way of combining the elements along axes.
    Reduction;
    /// `HEDDLE_REDUCTION_SUM` in C.
    Sum = 0, "sum";
    /// `HEDDLE_REDUCTION_PROD` in C.
    Prod = 1, "prod";
    /// `HEDDLE_REDUCTION_MEAN` in C.
    Mean = 2, "mean";
    /// `HEDDLE_REDUCTION_VAR` in C.
    Var = 3, "var";
    /// `HEDDLE_REDUCTION_STD` in C.
    Std = 4, "std";
    /// `HEDDLE_REDUCTION_MIN` in C.
    Min = 5, "min";
    /// `HEDDLE_REDUCTION_MAX` in C.
    Max = 6, "max";
    /// `HEDDLE_REDUCTION_ARGMIN` in C.
    Argmin = 7, "argmin";
    /// `HEDDLE_REDUCTION_ARGMAX` in C.
    Argmax = 8, "argmax";
    /// `HEDDLE_REDUCTION_ANY` in C.
    Any = 9, "any";
    /// `HEDDLE_REDUCTION_ALL` in C.
    All = 10, "all";
}

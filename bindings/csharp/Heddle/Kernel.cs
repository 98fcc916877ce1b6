using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Heddle.Native;

namespace Heddle;

/// <summary>Code that is given as C++ text, and compiled when a device first needs it.</summary>
/// <remarks>It is native code. Subscripts of its parameters are checked, but other uses of pointers aren't.</remarks>
public sealed unsafe class Kernel : IDisposable
{
    private const int MostArgumentsOnStack = 64;

    private readonly KernelHandle handle;

    /// <summary>A loop, for a <see cref="Queue"/> to launch or for <see cref="Compute"/> to run.</summary>
    /// <param name="name">What errors and profiles call it.</param>
    /// <param name="parameters">As in <c>float a, const float* x, float* y</c>.</param>
    /// <param name="body">What runs once for each index <c>i</c>, of <c>n</c>.</param>
    /// <param name="preamble">The structs and <c>HEDDLE_FUNCTION</c>s that the others use.</param>
    public Kernel(string name, string parameters, string body, string? preamble = null)
    {
        ArgumentNullException.ThrowIfNull(name);
        ArgumentNullException.ThrowIfNull(parameters);
        ArgumentNullException.ThrowIfNull(body);
        Check(heddle_kernel_create(name, parameters, body, preamble, out handle));
        Name = name;
    }

    private Kernel(string name, KernelHandle handle) => (Name, this.handle) = (name, handle);

    /// <summary>One of the ways in which the C interface runs a kernel.</summary>
    internal interface IRunner
    {
        /// <summary>Whether the run is over on return, so that a pin can cover it.</summary>
        static virtual bool Finishes => false;

        ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments);
    }

    /// <summary>What errors and profiles call it.</summary>
    public string Name { get; }

    /// <summary>How the parameters were declared.</summary>
    public IReadOnlyList<Parameter> Parameters => field ??= ReadParameters();

    private KernelHandle Handle => Live(handle, nameof(Kernel));

    /// <summary>A whole CUDA kernel, for <see cref="Queue.Launch(Kernel, Grid, ReadOnlySpan{Argument})"/>.</summary>
    /// <param name="name">The <c>__global__</c> function to take.</param>
    /// <param name="source">CUDA C++.</param>
    public static Kernel FromCuda(string name, string source)
    {
        ArgumentNullException.ThrowIfNull(name);
        ArgumentNullException.ThrowIfNull(source);
        Check(heddle_kernel_create_cuda(name, source, out KernelHandle made));
        return new Kernel(name, made);
    }

    /// <summary>The same loop, without the checks of its subscripts.</summary>
    public Kernel Unchecked()
    {
        Check(heddle_kernel_unchecked(Handle, out KernelHandle made));
        return new Kernel(Name, made);
    }

    /// <summary>Compiles now, so that the first launch needn't.</summary>
    /// <param name="device">Null means <see cref="Device.Default"/>.</param>
    /// <exception cref="HeddleException">The text doesn't compile. The message gives the line.</exception>
    public void Compile(Device? device = null) =>
        Check(heddle_kernel_compile(Handle, (device ?? Device.Default).Handle));

    /// <summary>The kernel's <see cref="Name"/>.</summary>
    public override string ToString() => Name;

    /// <summary>Releases the kernel. Launches that are under way, and graphs, go on working.</summary>
    public void Dispose() => handle.Dispose();

    internal void Run<TRunner>(Queue queue, TRunner runner, ReadOnlySpan<Argument> arguments)
        where TRunner : struct, IRunner
    {
        int count = arguments.Length;
        Span<heddle_argument> passed =
            count <= MostArgumentsOnStack ? stackalloc heddle_argument[count] : new heddle_argument[count];
        using var holds = new Holds();
        // Numbers are passed by their addresses inside `arguments`, which may be part of a managed array.
        fixed (byte* pinned = &Unsafe.As<Argument, byte>(ref MemoryMarshal.GetReference(arguments)))
        {
            for (int i = 0; i < count; i++)
            {
                passed[i] = arguments[i].ToNative(holds, TRunner.Finishes);
            }
            Check(runner.Run(Handle, queue.Handle, passed));
        }
    }

    private Parameter[] ReadParameters()
    {
        using var holds = new Holds();
        holds.Keep(Handle);
        Check(heddle_kernel_get_parameters(handle, 0, [], out nuint count));
        var found = new heddle_parameter[count];
        Check(heddle_kernel_get_parameters(handle, count, found, out _));
        return Array.ConvertAll(found, each => new Parameter(each));
    }

    internal readonly struct Loop(long count) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_launch(kernel, queue, count, arguments, (nuint)arguments.Length);
    }

    internal readonly struct BoxLoop(Box box) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_launch_box(kernel, queue, [box.Range], arguments, (nuint)arguments.Length);
    }

    internal readonly struct TeamLoop(Teams teams) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_launch_teams(kernel, queue, [teams.Box.Range], teams.BlockSize, (nuint)teams.ScratchBytes,
                arguments, (nuint)arguments.Length);
    }

    internal readonly struct Reducer(Box box, Reduction how, StrongBox<TensorHandle> result) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_reduce(kernel, queue, [box.Range], how, DType.None, arguments, (nuint)arguments.Length,
                out result.Value);
    }

    internal readonly struct Scatterer(Box box, double largestTerm) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_scatter_sum(kernel, queue, [box.Range], largestTerm, arguments, (nuint)arguments.Length);
    }

    internal readonly struct Blocks(Grid grid) : IRunner
    {
        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_launch_grid(kernel, queue, [grid.ToNative()], arguments, (nuint)arguments.Length);
    }

    internal readonly struct Pipeline(long count) : IRunner
    {
        public static bool Finishes => true;

        public ErrorCode Run(KernelHandle kernel, QueueHandle queue, ReadOnlySpan<heddle_argument> arguments) =>
            heddle_kernel_pipeline(kernel, queue, count, arguments, (nuint)arguments.Length);
    }
}

/// <summary>How a kernel's parameter was declared.</summary>
public sealed record Parameter
{
    internal unsafe Parameter(heddle_parameter declared)
    {
        (Name, Declaration, DType) = (Text(declared.name), Text(declared.declaration), declared.dtype);
        (IsPointer, IsConst) = (declared.is_pointer != 0, declared.is_const != 0);
    }

    /// <summary>Its name.</summary>
    public string Name { get; }

    /// <summary>Its text.</summary>
    public string Declaration { get; }

    /// <summary>The type of the value or the elements, or <see cref="DType.None"/> for a struct or <c>auto</c>.</summary>
    public DType DType { get; }

    /// <summary>Whether it takes elements, and not one value.</summary>
    public bool IsPointer { get; }

    /// <summary>Whether the kernel only reads it.</summary>
    public bool IsConst { get; }
}

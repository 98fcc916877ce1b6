using System.Runtime.CompilerServices;

namespace Heddle;

public sealed partial class Queue
{
    /// <summary>Adds a loop over the indices [0, <paramref name="count"/>).</summary>
    /// <param name="kernel">The loop's body, which is compiled if this device hasn't run it before.</param>
    /// <param name="count">How many indices there are.</param>
    /// <param name="arguments">A value, buffer, view or tensor of exactly each parameter's type.</param>
    public void Launch(Kernel kernel, long count, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        kernel.Run(this, new Kernel.Loop(count), arguments);
    }

    /// <summary>Adds a whole CUDA kernel, from <see cref="Kernel.FromCuda"/>.</summary>
    public void Launch(Kernel kernel, Grid grid, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        kernel.Run(this, new Kernel.Blocks(grid), arguments);
    }

    /// <summary>Adds a loop over a box, whose indices are <c>i</c>, <c>j</c>, <c>k</c> and <c>l</c>.</summary>
    public void Launch(Kernel kernel, Box box, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        kernel.Run(this, new Kernel.BoxLoop(box), arguments);
    }

    /// <summary>Runs the body once for each team. The body has <c>team</c>.</summary>
    public void Launch(Kernel kernel, Teams teams, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        kernel.Run(this, new Kernel.TeamLoop(teams), arguments);
    }

    /// <summary>Combines what the body returns for each index, in the same order on every device.</summary>
    /// <returns>A tensor of no dimensions.</returns>
    public Tensor Reduce(Kernel kernel, Reduction how, Box box, params ReadOnlySpan<Argument> arguments)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        StrongBox<TensorHandle> result = new();
        kernel.Run(this, new Kernel.Reducer(box, how, result), arguments);
        return new Tensor(result.Value!);
    }
}

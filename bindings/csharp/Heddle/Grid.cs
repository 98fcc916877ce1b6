using static Heddle.Native;

namespace Heddle;

/// <summary>Extents along CUDA's three axes. A number or a tuple converts to it.</summary>
/// <param name="X">The extent along the fastest axis.</param>
/// <param name="Y">The extent along the second.</param>
/// <param name="Z">The extent along the third.</param>
public readonly record struct Dim3(long X, long Y = 1, long Z = 1)
{
    /// <summary>One axis.</summary>
    public static implicit operator Dim3(long x) => new(x);

    /// <summary>Two axes.</summary>
    public static implicit operator Dim3((long X, long Y) extents) => new(extents.X, extents.Y);

    /// <summary>Three axes.</summary>
    public static implicit operator Dim3((long X, long Y, long Z) extents) => new(extents.X, extents.Y, extents.Z);
}

/// <summary>The threads of a whole CUDA kernel.</summary>
/// <param name="Blocks">The blocks in the grid.</param>
/// <param name="Threads">The threads in each block.</param>
/// <param name="SharedBytes">Each block's dynamic shared memory.</param>
public readonly record struct Grid(Dim3 Blocks, Dim3 Threads, long SharedBytes = 0)
{
    internal unsafe heddle_grid ToNative()
    {
        ArgumentOutOfRangeException.ThrowIfNegative(SharedBytes);
        var grid = new heddle_grid { shared_bytes = (nuint)SharedBytes };
        (grid.blocks[0], grid.blocks[1], grid.blocks[2]) = Blocks;
        // What an int can't hold is past every device's limit, and must stay so.
        grid.threads[0] = int.CreateSaturating(Threads.X);
        grid.threads[1] = int.CreateSaturating(Threads.Y);
        grid.threads[2] = int.CreateSaturating(Threads.Z);
        return grid;
    }
}

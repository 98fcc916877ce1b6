using System.Globalization;
using System.Numerics;

namespace Heddle;

public sealed partial class Tensor
{
    private const int MostShown = 1000;
    private const int ShownAtEachEnd = 3;

    /// <summary>
    /// The values, type, shape and device, as in "[1, 2] float32[2] on cuda:0". It waits for the values, and leaves
    /// out the middle of a large tensor. Where they can't be read, as while a graph is recorded, it gives the rest.
    /// </summary>
    public override string ToString()
    {
        string description = $"{DTypes.Name(DType)}[{string.Join(", ", Shape)}] on {Device}";
        return handle.IsClosed || Recording.IsUnderWay ? description : $"{Values(Size > MostShown, 1)} {description}";
    }

    private string Values(bool isShortened, int indent)
    {
        if (Rank == 0 || Size == 0)
        {
            return Size == 0 ? "[]" : Texts()[0];
        }
        if (Rank == 1 && !isShortened)
        {
            return $"[{string.Join(", ", Texts())}]";
        }
        var parts = new List<string>();
        for (long k = 0; k < Shape[0]; k++)
        {
            if (isShortened && k == ShownAtEachEnd && Shape[0] > 2 * ShownAtEachEnd)
            {
                parts.Add("...");
                k = Shape[0] - ShownAtEachEnd;
            }
            using Tensor part = this[k];
            parts.Add(part.Values(isShortened, indent + 1));
        }
        return $"[{string.Join(Rank == 1 ? ", " : ",\n" + new string(' ', indent), parts)}]";
    }

    private string[] Texts() => DType switch
    {
        DType.Bool => Array.ConvertAll(ToArray<bool>(), each => each ? "true" : "false"),
        DType.Float16 => Texts<Half>(),
        DType.BFloat16 or DType.Float32 => Texts<float>(),
        DType.Float64 => Texts<double>(),
        DType.Complex64 => Texts<ComplexF>(),
        DType.Complex128 => Texts<Complex>(),
        DType.UInt64 => Texts<ulong>(),
        _ => Texts<long>(),
    };

    private string[] Texts<T>() where T : unmanaged, IFormattable
    {
        using Tensor converted = AsType(DTypes.Of<T>());
        return Array.ConvertAll(converted.ToArray<T>(), each => each.ToString(null, CultureInfo.InvariantCulture));
    }
}

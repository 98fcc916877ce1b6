using System.Numerics;

namespace Heddle.Tests;

/// <summary>Complex numbers and bfloat16, in tensors, texts and lambdas.</summary>
public static class ElementTypeTests
{
    private static readonly Complex[] Samples = Make(24, k => new Complex(Math.Sin(k) * 3, (k - 11) / 7.0));

    public static void ComplexTensors(Queue queue) => Tensor.Scope(() =>
    {
        Tensor z = Tensor.From<ComplexF>([new(1, 2), new(0.1f, -4)], queue);
        Same<ComplexF>([new(-2, 1), new(4, 0.1f)], (Complex.ImaginaryOne * z).ToArray<ComplexF>());
        Same<Complex>([new(4, -1)], (Tensor.Conj(z[..1]) + new ComplexF(3, 1)).AsType(DType.Complex128)
            .ToArray<Complex>());
        Same([2f, -4f], Tensor.Imag(z).ToArray<float>());
        Equal(new Complex(1, 2), z[0].Item<Complex>());
        Equal(5, Tensor.VecDot(z[..1], z[..1]).Item<int>());
        Throws<OverflowException>(() => z[0].Item<double>(), "imaginary");
        True(Tensor.Full([], Complex.ImaginaryOne, queue: queue).IsTrue());
        Equal($"[<1; 2>, <0.1; -4>] complex64[2] on {queue.Device}", z.ToString());
        Same([.. Samples.Select(x => x + 2)], Compute.Add<Complex>(Samples, 2, queue));
    });

    public static void BFloat16RoundsAsTheDeviceDoes(Queue queue) => Tensor.Scope(() =>
    {
        double[] values =
        [
            0, 0.1, -257, 259, 1 + Math.ScaleB(1, -8) + Math.ScaleB(1, -40), 3.4e38, 1e300, 5e-41, 1e-39, 1e-300,
            double.NaN, double.NegativeInfinity,
        ];
        BFloat16[] rounded = [.. values.Select(x => (BFloat16)x)];
        Same(rounded, Tensor.From(values, queue).AsType(DType.BFloat16).ToArray<BFloat16>());
        Equal($"[-256, 260] bfloat16[2] on {queue.Device}", Tensor.From<BFloat16>(rounded[2..4], queue).ToString());
        var third = (BFloat16)(1 / 3.0);
        Func<BFloat16, double, BFloat16> formula = (x, y) => x < third ? -x : (x * third) + (BFloat16)y;
        Same([.. rounded.Zip(values, formula)], Compute.Map(rounded, values, formula, queue));
    });

    public static void ATextTakesComplexNumbersAsItsOwnOrAsAStruct(Queue queue)
    {
        using var turn = new Kernel(
            "turn", "hd::complex<double> by, pair more, pair* z",
            "const auto w = by * hd::complex(z[i].x, z[i].y); z[i] = {w.real() + more.x, w.imag() + more.y};",
            "struct pair { double x, y; };");
        using var z = new Buffer<Complex>(queue, [new(1, 2)]);
        queue.Launch(turn, 1, Complex.ImaginaryOne, new Complex(10, 20), z);
        Same([new Complex(8, 21)], queue.ToArray(z));
        Fails(ErrorCode.TypeMismatch, () => queue.Launch(turn, 1, Complex.One, ComplexF.ImaginaryOne, z), "complex64");
    }

    public static void ComplexLambdasAgreeWithDotNet(Queue queue)
    {
        var shift = new ComplexF(0.3f, -1.7f);
        Func<Complex, Complex> arithmetic = z =>
        {
            ComplexF w = ((ComplexF)z * shift / (2 - ComplexF.Conjugate(shift))) + (0.5f * shift);
            return z == Complex.Zero || w == shift ? Complex.One : (Complex.Conjugate(z) * z / (z - shift)) - w;
        };
        Same([.. Samples.Select(arithmetic)], Compute.Map(Samples, arithmetic, queue));

        Func<Complex, Complex> maths = z =>
            Complex.Exp(z) + Complex.Sqrt(z) + Complex.Log(z) + Complex.Pow(z, 1.5) + Complex.Cos(z) + z.Magnitude;
        True(Samples.Zip(Compute.Map(Samples, maths, queue)).All(x => (maths(x.First) - x.Second).Magnitude < 1e-13));
    }

    public static void ComplexSums(Queue queue)
    {
        using Tensor z = Tensor.From(Make(3000, k => new ComplexF(k, -1)), queue);
        TensorView<ComplexF> view = z.AsView<ComplexF>();
        Equal(new ComplexF(3000, 4498500), queue.Sum(3000, i => view[i] * ComplexF.ImaginaryOne));
        Equal(new Complex(12, 18), queue.Sum(3, 4, (i, j) => new Complex(i, j)));
    }
}

// A client of Heddle 0.2: lambdas as kernels, on the default device.
using System;
using Heddle;

namespace Client;

internal static class Kernels
{
    private static int Main()
    {
        float[] a = [1, 2, 3];
        float[] b = [10, 20, 30];
        float[] mapped = Compute.Map(a, b, (x, y) => x * y + 1);

        using var queue = new Queue();
        using var u = new Buffer<int>(queue, new int[6]);
        queue.For(Box.Between([0, 1], [2, 3]), (i, j) => { u[3 * i + j] = (int)(10 * i + j); });
        int total = queue.Sum(u.Length, i => u[i]);

        Console.WriteLine($"{string.Join(' ', mapped)} {total}");
        return mapped is [11, 41, 91] && total == 26 ? 0 : 1;
    }
}

// Runs a kernel from text: first over plain arrays, and then many times over data that stays on the device.
using Heddle;

using var saxpy = new Kernel("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];");
float[] x = [.. Enumerable.Range(0, 1000).Select(i => (float)i)];
var y = new float[x.Length];

Compute.Pipeline(saxpy, 2f, x, y);
Console.WriteLine($"After one call on {Device.Default}, the last element is {y[^1]}");

using var queue = new Queue();
using var xs = new Buffer<float>(queue, x);
using var ys = new Buffer<float>(queue, y);
for (int step = 0; step < 100; step++)
{
    queue.Launch(saxpy, ys.Length, 0.5f, xs, ys);
}
await queue.WaitAsync();

queue.Copy(ys, y);
Console.WriteLine($"After 100 more launches, it is {y[^1]}");
return Enumerable.Range(0, 1000).All(i => y[i] == 52 * i) ? 0 : 1;

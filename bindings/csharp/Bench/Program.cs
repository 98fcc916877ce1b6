// Times C# beside its baselines, in alternation, on the device in HEDDLE_DEVICE or else the best there is.
// Exits with 1 if a target is missed, and 2 if a result is wrong. The targets are for a GPU.
using System.Diagnostics;
using System.Runtime.InteropServices;
using Heddle;

if (args is not [string launchFromC, string plainAddLibrary, .. var only and ([] or ["host-add" or "launch" or "lambdas"])])
{
    Console.Error.WriteLine("Usage: scripts/bench-csharp [host-add | launch | lambdas]");
    return 2;
}
int status = 0;
using var queue = new Queue();
bool onCuda = queue.Device.Policy == Policy.Cuda;
Console.WriteLine($"{queue.Device}: {queue.Device.GetInfo().Name}");
if (only is [] or ["host-add"])
{
    HostAdd();
}
if (only is [] or ["launch"])
{
    Launch(isLambda: false, target: 1.15);
    Launch(isLambda: true, target: 1.3);
}
if (only is [] or ["lambdas"])
{
    Lambdas();
}
return status;

unsafe void HostAdd()
{
    if (!onCuda)
    {
        Console.WriteLine("csharp/host-add  skipped: it needs a CUDA device");
        return;
    }
    var plainAdd = (delegate* unmanaged<float*, float*, float*, int, int>)NativeLibrary.GetExport(
        NativeLibrary.Load(plainAddLibrary), "add_the_plain_way");
    const int Length = 1 << 26;
    var random = new Random(1);
    float[] a = new float[Length], b = new float[Length], ours = new float[Length], theirs = new float[Length];
    for (int i = 0; i < Length; i++)
    {
        (a[i], b[i]) = (random.NextSingle(), random.NextSingle());
    }

    void ByHeddle() => Compute.Add(a, b, ours);
    void Plainly()
    {
        fixed (float* left = a, right = b, sum = theirs)
        {
            Require(plainAdd(left, right, sum, Length) == 0, "the plain way failed");
        }
    }

    ByHeddle();
    Plainly();
    var (time, baseline, ratio) = Compare(9, () => Seconds(ByHeddle), () => Seconds(Plainly));
    Require(ours.SequenceEqual(theirs) && ours[^1] == a[^1] + b[^1], "the sums differ");
    Report(
        $"csharp/host-add  {time * 1e3:F2} ms; allocate, copy, launch, copy {baseline * 1e3:F2} ms; " +
        $"speed {1 / ratio:F3} x, target 5",
        1 / ratio >= 5);
}

// The same work as bench/c/launch.c.
void Launch(bool isLambda, double target)
{
    const int Elements = 256, Launches = 20000, Batches = 5, Rounds = 3;
    using var saxpy = new Kernel("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];");
    saxpy.Compile();
    using var x = new Buffer<float>(queue, Elements);
    using var y = new Buffer<float>(queue, Elements);
    queue.Fill(x, 1f);
    queue.Fill(y, 0f);

    void Batch()
    {
        for (int k = 0; k < Launches; k++)
        {
            float a = 2;
            if (isLambda)
            {
                queue.For(Elements, i => y[i] += a * x[i]);
            }
            else
            {
                queue.Launch(saxpy, Elements, 2f, x, y);
            }
        }
        queue.Wait();
    }

    double TimeInCSharp() => Median(Enumerable.Range(0, Batches).Select(_ => Seconds(Batch) / Launches));

    // The first round lets the JIT finish. The program in C warms itself up.
    TimeInCSharp();
    var (time, baseline, ratio) = Compare(Rounds, TimeInCSharp, TimeInC);
    Require(queue.ToArray(y).All(each => each == 2f * Launches * Batches * (Rounds + 1)), "a launch was lost");
    Report(
        $"csharp/launch{(isLambda ? "-lambda" : "")}  {time * 1e6:F3} us; from C {baseline * 1e6:F3} us; " +
        $"time {ratio:F3} x, target {target}",
        ratio <= target);
}

// The kernels of bench/functions.py, beside the same as C++ text.
void Lambdas()
{
    const int Cells = 1 << 12;
    int side = onCuda ? 16384 : 2048, count = onCuda ? 1 << 26 : 1 << 22;
    using Tensor from = Tensor.Uniform([side, side], seed: 1, dtype: DType.Float32, queue: queue), to = from.Clone();
    using Tensor spread = Tensor.Uniform([count], seed: 2, queue: queue) * (Cells - 1);
    using Tensor sums = Tensor.Zeros([Cells], queue: queue);
    TensorView<float> u = from.AsView<float>(), v = to.AsView<float>();
    TensorView<double> places = spread.AsView<double>(), cells = sums.AsView<double>();
    Box inside = Box.Between([1, 1], [side - 1, side - 1]);
    using var smooth = new Kernel(
        "smooth", "const auto u, auto v", "v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4;");
    using var hits = new Kernel("hits", "", """
        hd::philox r{1, i};
        const float x = r.uniform<float>(), y = r.uniform<float>();
        return x * x + y * y < 1;
        """);
    using var deposit = new Kernel("deposit", "const double* places, double* cells", """
        const auto left = index_t(places[i]);
        atomicAdd(&cells[left], 1 - (places[i] - left));
        atomicAdd(&cells[left + 1], places[i] - left);
        """);

    void Case(string name, Func<double> lambda, Func<double> text)
    {
        Console.WriteLine($"csharp/{name}  first launch {Seconds(() => lambda()):F3} s");
        Require(Math.Abs((lambda() / text()) - 1) < 1e-9, $"the results of {name} differ");
        var (time, baseline, ratio) = Compare(15, () => Seconds(() => lambda()), () => Seconds(() => text()));
        Report(
            $"csharp/{name}  {time * 1e3:F2} ms; as C++ text {baseline * 1e3:F2} ms; speed {1 / ratio:F3} x, target 0.9",
            1 / ratio >= 0.9);
    }

    double After(Tensor result, Action launch)
    {
        sums.Assign([Subscript.Ellipsis], 0);
        launch();
        return result[[.. Enumerable.Repeat((Subscript)7, result.Rank)]].Item<double>();
    }

    Case(
        "stencil",
        () => After(to, () =>
            queue.For(inside, (i, j) => v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / 4)),
        () => After(to, () => queue.Launch(smooth, inside, u, v)));
    Case(
        "monte-carlo",
        () => queue.Sum(count, i =>
        {
            var random = new Philox(1, i);
            float x = random.NextSingle(), y = random.NextSingle();
            return (x * x) + (y * y) < 1 ? 1 : 0;
        }),
        () => queue.Reduce(hits, Reduction.Sum, count).Item<double>());
    Case(
        "deposit",
        () => After(sums, () => queue.For(count, i =>
        {
            long left = (long)places[i];
            Atomic.Add(ref cells[left], 1 - (places[i] - left));
            Atomic.Add(ref cells[left + 1], places[i] - left);
        })),
        () => After(sums, () => queue.Launch(deposit, count, places, cells)));
}

double TimeInC()
{
    using Process program = Process.Start(new ProcessStartInfo(launchFromC) { RedirectStandardOutput = true })!;
    string line = program.StandardOutput.ReadToEnd();
    program.WaitForExit();
    Require(program.ExitCode == 0, "the launches from C failed");
    return 1e-6 * double.Parse(line.Split(' ')[1]);
}

void Report(string line, bool met)
{
    Console.WriteLine($"{line}{(!onCuda ? " on a GPU" : met ? ": met" : ": MISSED")}");
    status = met || !onCuda ? status : 1;
}

// The medians. A machine's speed drifts, so each timing is divided by the one beside it.
static (double Ours, double Baseline, double Ratio) Compare(int rounds, Func<double> ours, Func<double> baseline)
{
    var times = Enumerable.Range(0, rounds).Select(_ => (Ours: ours(), Baseline: baseline())).ToArray();
    return (
        Median(times.Select(each => each.Ours)),
        Median(times.Select(each => each.Baseline)),
        Median(times.Select(each => each.Ours / each.Baseline)));
}

static double Median(IEnumerable<double> values)
{
    double[] sorted = [.. values.Order()];
    return sorted[sorted.Length / 2];
}

static double Seconds(Action work)
{
    long start = Stopwatch.GetTimestamp();
    work();
    return Stopwatch.GetElapsedTime(start).TotalSeconds;
}

static void Require(bool holds, string otherwise)
{
    if (!holds)
    {
        Console.Error.WriteLine($"failed: {otherwise}");
        Environment.Exit(2);
    }
}

// Times C# beside its baselines, in alternation, on the device in HEDDLE_DEVICE or else the best there is.
// Exits with 1 if a target is missed, and 2 if a result is wrong. The targets are for a GPU.
using System.Diagnostics;
using System.Runtime.InteropServices;
using Heddle;

if (args is not [string launchFromC, string plainAddLibrary, .. var only and ([] or ["host-add" or "launch"])])
{
    Console.Error.WriteLine("Usage: scripts/bench-csharp [host-add | launch]");
    return 2;
}
int status = 0;
using var queue = new Queue();
bool onCuda = queue.Device.Policy == Policy.Cuda;
Console.WriteLine($"{queue.Device}: {queue.Device.GetInfo().Name}");
if (only is not ["launch"])
{
    HostAdd();
}
if (only is not ["host-add"])
{
    Launch();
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
void Launch()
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
            queue.Launch(saxpy, Elements, 2f, x, y);
        }
        queue.Wait();
    }

    double TimeInCSharp() => Median(Enumerable.Range(0, Batches).Select(_ => Seconds(Batch) / Launches));

    // The first round lets the JIT finish. The program in C warms itself up.
    TimeInCSharp();
    var (time, baseline, ratio) = Compare(Rounds, TimeInCSharp, TimeInC);
    Require(queue.ToArray(y).All(each => each == 2f * Launches * Batches * (Rounds + 1)), "a launch was lost");
    Report(
        $"csharp/launch    {time * 1e6:F3} us; from C {baseline * 1e6:F3} us; time {ratio:F3} x, target 1.15",
        ratio <= 1.15);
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

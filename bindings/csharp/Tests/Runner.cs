global using static Heddle.Tests.Check;
using System.Diagnostics;
using System.Reflection;

namespace Heddle.Tests;

/// <summary>
/// Runs every public method of the classes named *Tests, each with a new queue on the device in HEDDLE_DEVICE.
/// Arguments choose the tests whose names contain them.
/// </summary>
internal static class Runner
{
    private const string ChildOption = "--child";

    /// <summary>Runs a method of a test class in a process of its own, which must end well and in silence.</summary>
    internal static void InChild(Action body, params (string Name, string Value)[] environment)
    {
        string[] arguments = [typeof(Runner).Assembly.Location, ChildOption, $"{body.Method.MetadataToken}"];
        var start = new ProcessStartInfo(Environment.ProcessPath!, arguments) { RedirectStandardError = true };
        foreach (var (name, value) in environment)
        {
            start.Environment[name] = value;
        }
        using Process child = Process.Start(start)!;
        string complaints = child.StandardError.ReadToEnd();
        child.WaitForExit();
        Equal((0, ""), (child.ExitCode, complaints));
    }

    private static async Task<int> Main(string[] args)
    {
        if (args is [ChildOption, string token])
        {
            typeof(Runner).Module.ResolveMethod(int.Parse(token))!.Invoke(null, null);
            return 0;
        }
        var tests =
            from type in typeof(Runner).Assembly.GetExportedTypes()
            where type.Name.EndsWith("Tests")
            from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
            let name = $"{type.Name}.{method.Name}"
            where args.Length == 0 || args.Any(name.Contains)
            select (name, method);

        int passed = 0, skipped = 0, failed = 0;
        foreach (var (name, method) in tests)
        {
            using var watchdog = new Timer(_ => Environment.FailFast($"{name} hangs"), null, 300_000, Timeout.Infinite);
            try
            {
                using var queue = new Queue();
                object?[] arguments = method.GetParameters().Length == 0 ? [] : [queue];
                object? result = method.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null);
                await (result as Task ?? Task.CompletedTask);
                queue.Wait();
                passed++;
            }
            catch (SkippedException why)
            {
                Console.WriteLine($"skipped {name}: {why.Message}");
                skipped++;
            }
            catch (Exception why)
            {
                Console.WriteLine($"FAILED {name}: {why}");
                failed++;
            }
        }
        Console.WriteLine($"{Device.Default}: {passed} passed, {skipped} skipped, {failed} failed");
        return failed == 0 && passed > 0 ? 0 : 1;
    }
}

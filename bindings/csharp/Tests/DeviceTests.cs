namespace Heddle.Tests;

public static class DeviceTests
{
    public static void TheDefaultIsTheOneInTheEnvironment()
    {
        string? name = Environment.GetEnvironmentVariable("HEDDLE_DEVICE");
        SkipUnless(name is not null, "HEDDLE_DEVICE isn't set");
        True(Device.Default.Name.StartsWith(name!));
        True(ReferenceEquals(Device.Default, Device.Select("auto")));
    }

    public static void OneDeviceIsOneObject()
    {
        Device threads = Device.Select("THREADS");
        Equal((Policy.Threads, 0, "threads"), (threads.Policy, threads.Index, $"{threads}"));
        True(Device.List().Contains(threads));
        True(Device.List().All(each => each.Policy != Policy.Sim));
        Equal(Device.Select("sim"), Device.List(Policy.Sim)[0]);
    }

    public static void AMissingDeviceIsAnErrorThatSaysWhy()
    {
        Fails(ErrorCode.DeviceUnavailable, () => Device.Select("cuda:999"), "cuda");
        Throws<HeddleException>(() => Device.Select("größe"), "größe");
        Throws<ArgumentException>(() => Device.Select("threads\0and more"), "null character");
        Fails(ErrorCode.InvalidArgument, () => Device.List((Policy)99), "99");
    }

    public static void EachThreadGetsItsOwnMessage() =>
        Parallel.For(0, 2000, i => Throws<HeddleException>(() => Device.Select($"no{i}such"), $"no{i}such"));

    public static void BackEndsSayWhyTheyAreUnavailable()
    {
        IReadOnlyList<Backend> all = Backend.List();
        Equal(6, all.Count);
        True(all.Single(each => each.Policy == Policy.Threads).IsAvailable);
        True(all.All(each => each.IsAvailable || each.Reason.Length > 0));
    }

    public static void ThePackageHasTheLibrarysVersion() =>
        Equal(Backend.LibraryVersion.ToString(), typeof(Device).Assembly.GetName().Version!.ToString(3));

    public static void PropertiesArriveInTheirOwnFields(Queue queue)
    {
        DeviceInfo sim = Device.Select("sim").GetInfo();
        Equal((16L << 30, 1024, 65536L), (sim.TotalMemory, sim.MaxBlockSize, sim.MaxSharedMemoryPerBlock));
        Equal((true, false), (sim.UnifiedMemory, sim.PageableMemoryAccess));

        DeviceInfo info = queue.Device.GetInfo();
        True(info.Name.Length > 0 && info.Multiprocessors > 0 && info.FreeMemory <= info.TotalMemory);
        if (queue.Device.Policy == Policy.Cuda)
        {
            Equal($"sm_{info.ComputeCapability.Major}{info.ComputeCapability.Minor}", info.Architecture);
            Equal((32, new Dim3(int.MaxValue, 65535, 65535)), (info.WarpSize, info.MaxGridSize));
        }
    }

    public static void TheDefaultQueueIsSharedAndOutlivesDisposal(Queue queue)
    {
        Queue shared = queue.Device;
        shared.Dispose();
        using Tensor x = Tensor.Full([1], 7);
        using Queue same = x.GetQueue();
        True(same.Equals(shared) && same.GetHashCode() == shared.GetHashCode());
        True(!queue.Equals(shared));
        Equal(7, x.Item<int>());
    }
}

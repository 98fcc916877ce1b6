// Adds two arrays on the device in HEDDLE_DEVICE, or else on the best one there is.
using Heddle;

var v0 = new float[1000];
var v1 = new float[1000];
for (int i = 0; i < v0.Length; i++)
{
    v0[i] = i;
    v1[i] = 1000 * i;
}

float[] sum = Compute.Add(v0, v1);

Console.WriteLine($"On {Device.Default}: {sum[0]}, {sum[1]}, {sum[2]}, ..., {sum[^1]}");
return Enumerable.Range(0, 1000).All(i => sum[i] == 1001 * i) ? 0 : 1;

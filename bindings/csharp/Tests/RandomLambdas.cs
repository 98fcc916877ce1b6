using System.Reflection;
using System.Reflection.Emit;

namespace Heddle.Tests;

/// <summary>
/// Seeded random methods, written in the IL that a C# compiler gives for numbers, branches and loops.
/// </summary>
public sealed class RandomLambdas(int seed)
{
    private static readonly Type[] Types = [typeof(int), typeof(long), typeof(float), typeof(double)];
    private static readonly OpCode[] Narrowings =
        [OpCodes.Conv_I1, OpCodes.Conv_U1, OpCodes.Conv_I2, OpCodes.Conv_U2, OpCodes.Conv_U4, OpCodes.Conv_I4];
    private static readonly OpCode[] OfReals = [OpCodes.Add, OpCodes.Sub, OpCodes.Mul, OpCodes.Div, OpCodes.Rem];
    private static readonly OpCode[] OfIntegers =
        [OpCodes.Add, OpCodes.Sub, OpCodes.Mul, OpCodes.And, OpCodes.Or, OpCodes.Xor];
    private static readonly OpCode[] Branches =
    [
        OpCodes.Beq, OpCodes.Bne_Un, OpCodes.Blt, OpCodes.Blt_Un, OpCodes.Ble, OpCodes.Ble_Un, OpCodes.Bgt,
        OpCodes.Bgt_Un, OpCodes.Bge, OpCodes.Bge_Un,
    ];

    private readonly Random random = new(seed);
    private ILGenerator code = null!;

    /// <summary>The same for every NaN.</summary>
    public static long BitsOf(double x) => double.IsNaN(x) ? 1 : BitConverter.DoubleToInt64Bits(x);

    /// <summary>A hash of some dozens of results.</summary>
    internal Func<long, double, long> Make()
    {
        TypeBuilder type =
            AssemblyBuilder.DefineDynamicAssembly(new AssemblyName($"Random{seed}"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Random").DefineType("Program");
        MethodBuilder method = type.DefineMethod(
            "Run", MethodAttributes.Public | MethodAttributes.Static, typeof(long), [typeof(long), typeof(double)]);
        code = method.GetILGenerator();
        foreach (Type each in Types)
        {
            LocalBuilder variable = code.DeclareLocal(each);
            code.Emit(IsReal(each) ? OpCodes.Ldarg_1 : OpCodes.Ldarg_0);
            ConvertTo(each);
            code.Emit(OpCodes.Stloc, variable);
        }
        LocalBuilder hash = code.DeclareLocal(typeof(long));
        for (int k = 0; k < 30; k++)
        {
            if (k % 6 == 5)
            {
                Loop();
            }
            code.Emit(OpCodes.Ldloc, hash);
            code.Emit(OpCodes.Ldc_I8, 1_000_003L);
            code.Emit(OpCodes.Mul);
            Type sort = Pick(Types);
            Expression(sort, 3);
            ConvertTo(IsReal(sort) ? typeof(double) : typeof(long));
            if (IsReal(sort))
            {
                code.Emit(OpCodes.Call, ((Func<double, long>)BitsOf).Method);
            }
            code.Emit(OpCodes.Add);
            code.Emit(OpCodes.Stloc, hash);
        }
        code.Emit(OpCodes.Ldloc, hash);
        code.Emit(OpCodes.Ret);
        return type.CreateType().GetMethod("Run")!.CreateDelegate<Func<long, double, long>>();
    }

    private static bool IsReal(Type type) => type == typeof(float) || type == typeof(double);

    private T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];

    private void ConvertTo(Type type) =>
        code.Emit(
            new[] { OpCodes.Conv_I4, OpCodes.Conv_I8, OpCodes.Conv_R4, OpCodes.Conv_R8 }[Array.IndexOf(Types, type)]);

    private void Constant(Type type, int value)
    {
        code.Emit(OpCodes.Ldc_I4, value);
        ConvertTo(type);
    }

    private void Loop()
    {
        LocalBuilder counter = code.DeclareLocal(typeof(int));
        Label top = code.DefineLabel(), test = code.DefineLabel();
        code.Emit(OpCodes.Br, test);
        code.MarkLabel(top);
        Type type = Pick(Types);
        Expression(type, 2);
        code.Emit(OpCodes.Stloc, (short)Array.IndexOf(Types, type));
        code.MarkLabel(test);
        code.Emit(OpCodes.Ldloc, counter);
        code.Emit(OpCodes.Dup);
        code.Emit(OpCodes.Ldc_I4_1);
        code.Emit(OpCodes.Add);
        code.Emit(OpCodes.Stloc, counter);
        Constant(typeof(int), random.Next(3));
        code.Emit(OpCodes.Blt, top);
    }

    private void Expression(Type type, int depth)
    {
        switch (depth == 0 ? random.Next(3) : random.Next(3, 10))
        {
            case 0:
                Constant(type, Pick(0, 1, -1, 7, 33, -1000, int.MaxValue, int.MinValue));
                break;
            case 1 or 2:
                code.Emit(OpCodes.Ldloc, (short)Array.IndexOf(Types, type));
                break;
            case 3:
                Conversion(type, depth);
                break;
            case 4:
                Choice(type, depth);
                break;
            case 5:
                Expression(type, depth - 1);
                Expression(type, depth - 1);
                code.Emit(OpCodes.Call, typeof(Math).GetMethod(Pick("Min", "Max"), [type, type])!);
                code.Emit(IsReal(type) ? OpCodes.Neg : Pick(OpCodes.Neg, OpCodes.Not));
                break;
            case 6 when !IsReal(type):
                Expression(type, depth - 1);
                Expression(typeof(int), depth - 1);
                Constant(typeof(int), type == typeof(int) ? 31 : 63);
                code.Emit(OpCodes.And);
                code.Emit(Pick(OpCodes.Shl, OpCodes.Shr, OpCodes.Shr_Un));
                break;
            case 7 when !IsReal(type):
                Expression(type, depth - 1);
                Constant(type, Pick(3, -7, 1 << 20));
                code.Emit(Pick(OpCodes.Div, OpCodes.Div_Un, OpCodes.Rem, OpCodes.Rem_Un));
                break;
            default:
                Expression(type, depth - 1);
                Expression(type, depth - 1);
                code.Emit(Pick(IsReal(type) ? OfReals : OfIntegers));
                break;
        }
    }

    private void Conversion(Type type, int depth)
    {
        Type from = Pick(Types);
        Expression(from, depth - 1);
        if (IsReal(type) && !IsReal(from) && random.Next(2) == 0)
        {
            code.Emit(OpCodes.Conv_R_Un);
        }
        if (!IsReal(type))
        {
            code.Emit(type == typeof(int) ? Pick(Narrowings) : Pick(OpCodes.Conv_I8, OpCodes.Conv_U8));
        }
        ConvertTo(type);
    }

    private void Choice(Type type, int depth)
    {
        Label other = code.DefineLabel(), after = code.DefineLabel();
        Type compared = Pick(Types);
        Expression(compared, depth - 1);
        Expression(compared, 0);
        code.Emit(Pick(Branches), other);
        Expression(type, depth - 1);
        code.Emit(OpCodes.Br, after);
        code.MarkLabel(other);
        Expression(type, depth - 1);
        code.MarkLabel(after);
    }
}

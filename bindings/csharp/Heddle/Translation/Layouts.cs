using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Text;

namespace Heddle.Translation;

/// <summary>The C++ types of a kernel. Each struct gets the offsets that the runtime has given its fields.</summary>
internal sealed class Layouts
{
    /// <summary>The member that holds an inline array's elements.</summary>
    internal const string Items = "items";

    private readonly Dictionary<Type, string> names = [];
    private readonly StringBuilder definitions = new();

    internal string Preamble => definitions.ToString();

    internal static bool IsNumber(Type type) => NumberOf(type) != DType.None;

    internal static bool IsComplex(Type type) => DTypes.Of(type) is DType.Complex64 or DType.Complex128;

    /// <summary>Whether a value of this type is nothing but numbers.</summary>
    internal static bool IsData(Type type) =>
        IsNumber(type) || (type.IsValueType && !type.IsByRefLike && FieldsOf(type).All(each => IsData(each.FieldType)));

    internal static FieldInfo[] FieldsOf(Type type) =>
        type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

    internal static int SizeOf(Type type) => RuntimeHelpers.SizeOf(type.TypeHandle);

    internal static int? InlineLength(Type type) => type.GetCustomAttribute<InlineArrayAttribute>()?.Length;

    internal static string NameOf(FieldInfo field) =>
        InlineLength(field.DeclaringType!) is null ? $"f{field.MetadataToken:x}" : $"{Items}[0]";

    /// <summary>The type that the stack has for a value of this one.</summary>
    internal static Type OnStack(Type type) => NumberOf(type) switch
    {
        DType.None or DType.Float16 or DType.BFloat16 or DType.Float32 or DType.Float64 => type,
        DType.Int64 or DType.UInt64 => typeof(long),
        _ => typeof(int),
    };

    /// <summary>A struct that has references gets only its other fields.</summary>
    internal string Spell(Type type) => NumberOf(type) switch
    {
        DType.None => names.GetValueOrDefault(type) ?? Define(type),
        DType.Bool => "bool",
        DType.Float16 => "float16",
        DType.BFloat16 => "bfloat16",
        DType.Float32 => "float",
        DType.Float64 => "double",
        DType integer => DTypes.Name(integer) + "_t",
    };

    /// <summary>A complex number is a struct here, so that its own IL gives .NET's results.</summary>
    private static DType NumberOf(Type type) => IsComplex(type) ? DType.None : DTypes.Of(type);

    private static int AlignmentOf(Type type) =>
        IsNumber(type) ? SizeOf(type) : FieldsOf(type).Select(x => AlignmentOf(x.FieldType)).DefaultIfEmpty(1).Max();

    private static int OffsetOf(FieldInfo field)
    {
        var method = new DynamicMethod("offset", typeof(int), [], restrictedSkipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        LocalBuilder whole = code.DeclareLocal(field.DeclaringType!);
        code.Emit(OpCodes.Ldloca, whole);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, whole);
        code.Emit(OpCodes.Sub);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null)!;
    }

    private string Define(Type type)
    {
        var members = new List<string>();
        int end = 0;
        void PadTo(int offset)
        {
            if (offset > end)
            {
                members.Add($"unsigned char gap{end}[{offset - end}];");
            }
        }

        foreach ((FieldInfo field, int offset) in
            FieldsOf(type).Where(x => IsData(x.FieldType)).Select(x => (x, OffsetOf(x))).OrderBy(x => x.Item2))
        {
            int alignment = AlignmentOf(field.FieldType);
            if (offset < end || offset % alignment != 0 || SizeOf(type) % alignment != 0)
            {
                throw new RefusalException(
                    $"the fields of {type.Name} overlap or are packed, which a GPU can't load. Remove its layout.");
            }
            PadTo(offset);
            int? length = InlineLength(type);
            members.Add($"{Spell(field.FieldType)} {(length is null ? NameOf(field) : $"{Items}[{length}]")};");
            end = offset + (SizeOf(field.FieldType) * (length ?? 1));
        }
        PadTo(SizeOf(type));
        string name = names[type] = $"record{names.Count}";
        definitions.Append("struct ").Append(name).Append(" { ").AppendJoin(' ', members).Append(" };\n");
        return name;
    }
}

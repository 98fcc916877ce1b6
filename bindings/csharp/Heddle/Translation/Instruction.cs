using System.Buffers.Binary;
using System.Collections.Frozen;
using System.Globalization;
using System.Reflection;
using System.Reflection.Emit;

namespace Heddle.Translation;

/// <summary>
/// One step of IL. <c>ldloc.0</c> and <c>ldloc.s</c> both have the name <c>ldloc</c>, and an operand.
/// </summary>
/// <param name="Offset">Where it starts.</param>
/// <param name="Next">Where the one after it starts.</param>
/// <param name="Name">The first part of its name.</param>
/// <param name="Options">The other parts, such as <c>un</c> and <c>i4</c>.</param>
/// <param name="Operand">A number, a token, or the bits of a real.</param>
/// <param name="Targets">Where it may jump.</param>
/// <param name="GoesOn">Whether the next one may follow it.</param>
internal sealed record Instruction(
    int Offset, int Next, string Name, string[] Options, long Operand, int[] Targets, bool GoesOn)
{
    private static readonly FrozenDictionary<short, OpCode> Codes = typeof(OpCodes)
        .GetFields(BindingFlags.Public | BindingFlags.Static)
        .Select(field => (OpCode)field.GetValue(null)!)
        .ToFrozenDictionary(code => code.Value);

    internal bool Has(string option) => Options.Contains(option);

    /// <summary>A return jumps to the offset after the last instruction.</summary>
    internal static IEnumerable<Instruction> Read(byte[] code)
    {
        for (int at = 0; at < code.Length;)
        {
            Instruction next = At(code, at);
            at = next.Next;
            yield return next;
        }
    }

    private static Instruction At(byte[] code, int offset)
    {
        int Word(int at) => BinaryPrimitives.ReadInt32LittleEndian(code.AsSpan(at));

        OpCode op =
            Codes[code[offset] == 0xFE ? BinaryPrimitives.ReadInt16BigEndian(code.AsSpan(offset)) : code[offset]];
        int start = offset + op.Size;
        string[] parts = op.Name!.Split('.');
        (int size, long operand) = op.OperandType switch
        {
            OperandType.InlineNone =>
                (0, long.TryParse(parts[^1].Replace('m', '-'), CultureInfo.InvariantCulture, out long own) ? own : 0),
            OperandType.ShortInlineVar => (1, code[start]),
            OperandType.ShortInlineI or OperandType.ShortInlineBrTarget => (1, (sbyte)code[start]),
            OperandType.InlineVar => (2, BinaryPrimitives.ReadUInt16LittleEndian(code.AsSpan(start))),
            OperandType.InlineI8 or OperandType.InlineR =>
                (8, BinaryPrimitives.ReadInt64LittleEndian(code.AsSpan(start))),
            OperandType.InlineSwitch => (4 + (4 * Word(start)), Word(start)),
            _ => (4, Word(start)),
        };
        int next = start + size;
        int[] targets = op.OperandType switch
        {
            OperandType.InlineBrTarget or OperandType.ShortInlineBrTarget => [next + (int)operand],
            OperandType.InlineSwitch =>
                [.. Enumerable.Range(1, (int)operand).Select(k => next + Word(start + (4 * k)))],
            _ => op == OpCodes.Ret ? [code.Length] : [],
        };
        bool goesOn = op.FlowControl is not (FlowControl.Branch or FlowControl.Return or FlowControl.Throw);
        return new Instruction(offset, next, parts[0], parts[1..], operand, targets, goesOn);
    }
}

using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;

namespace Heddle.Translation;

internal sealed record SourceLine(string File, int Line)
{
    public override string ToString() => $"{File}:{Line}";
}

/// <summary>Where a method's instructions come from, by its assembly's PDB.</summary>
internal static class SourceLines
{
    private static readonly ConditionalWeakTable<Module, MetadataReaderProvider?> Readers = [];

    /// <summary>The first offset of each line. It is empty for a method of .NET or Heddle, or with no PDB.</summary>
    internal static List<(int Offset, SourceLine Line)> Of(MethodBase method)
    {
        if (method.Module == typeof(SourceLines).Module || Readers.GetValue(method.Module, Open) is not { } provider)
        {
            return [];
        }
        MetadataReader reader = provider.GetMetadataReader();
        return
        [
            .. from point in reader
                   .GetMethodDebugInformation(MetadataTokens.MethodDefinitionHandle(method.MetadataToken))
                   .GetSequencePoints()
               where !point.IsHidden
               let file = reader.GetString(reader.GetDocument(point.Document).Name)
               select (point.Offset, new SourceLine(file, point.StartLine)),
        ];
    }

    private static MetadataReaderProvider? Open(Module module)
    {
        string path = module.FullyQualifiedName;
        if (!File.Exists(path))
        {
            return null;
        }
        using var assembly = new PEReader(File.OpenRead(path));
        assembly.TryOpenAssociatedPortablePdb(
            path, pdb => File.Exists(pdb) ? new MemoryStream(File.ReadAllBytes(pdb)) : null, out var provider, out _);
        return provider;
    }
}

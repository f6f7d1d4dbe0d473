using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Tumble
{
    /// <summary>Reads a key file as the server does. No error repeats a key.</summary>
    internal static class KeyFile
    {
        public static byte[] FirstKey(string text)
        {
            var keys = new List<byte[]>();
            string[] lines = text.Split('\n');
            for (int i = 0; i < lines.Length; ++i)
            {
                string line = lines[i].Trim();
                if (line.Length == 0 || line[0] == '#') continue;
                if (Regex.Match(line, @"^version\s+([1-9][0-9]*)$") is { Success: true } version)
                {
                    if (version.Groups[1].Value == "1") continue;
                    throw Fault($"has format version {version.Groups[1]}, and this package reads up to 1");
                }
                string place = $"line {i + 1}";
                byte[] key = Decode(line)
                    ?? throw Fault(
                        $"{place}: not a key, which is 32 bytes in base64 or hexadecimal (see tumble keygen)");
                if (key.All(each => each == 0)) throw Fault($"{place}: the all-zero key is public");
                if (keys.Count == 2) throw Fault($"{place}: at most two keys are valid at once");
                keys.Add(key);
            }
            return keys.FirstOrDefault() ?? throw Fault("holds no key (see tumble keygen)");
        }

        private static FormatException Fault(string problem) => new FormatException($"key file: {problem}");

        private static byte[]? Decode(string line)
        {
            string digits = Regex.Replace(line, @"\s", "");
            if (Regex.IsMatch(digits, "^[0-9A-Fa-f]{64}$"))
            {
                byte ByteAt(int i) =>
                    byte.Parse(digits.Substring(2 * i, 2), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
                return Enumerable.Range(0, 32).Select(ByteAt).ToArray();
            }
            digits = digits.TrimEnd('=').Replace('-', '+').Replace('_', '/');
            return Regex.IsMatch(digits, "^[0-9A-Za-z+/]{43}$") ? Convert.FromBase64String(digits + "=") : null;
        }
    }
}

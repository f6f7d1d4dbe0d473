using System;
using System.Globalization;

namespace Tumble
{
    /// <summary>A command, or a part of one, that can be sent to the server.</summary>
    public abstract class Sendable
    {
        private protected Sendable() { }

        internal abstract void WriteKeys(JsonWriter json, Axes axes);
    }

    /// <summary>Writes JSON for libtumble into a buffer that is used again, so it makes no garbage.</summary>
    internal sealed class JsonWriter
    {
        /// <summary>Deeper than the server accepts. It stops a shape that holds itself.</summary>
        private const int MaxDepth = 128;

        private byte[] _bytes = new byte[1024];
        private int _length;
        private int _depth;
        private string _key = "";

        /// <summary>A C string, which lasts until the next call.</summary>
        public byte[] Encode(Sendable value, Axes axes, string argument)
        {
            (_length, _depth, _key) = (0, 0, argument);
            Write(value, axes);
            Put('\0');
            return _bytes;
        }

        public void Key(string key)
        {
            Write(_key = key);
            Put(':');
        }

        /// <summary>The keys of <paramref name="inline"/> lie among those of the open object.</summary>
        public void Key(string key, Sendable inline, Axes axes) =>
            (inline ?? throw new ArgumentException($"{key}: must not be null")).WriteKeys(this, axes);

        public void Write(Sendable value, Axes axes)
        {
            if (value == null) throw Fault("must not be null");
            if (++_depth > MaxDepth) throw Fault($"is nested more than {MaxDepth} deep");
            Separate();
            Put('{');
            value.WriteKeys(this, axes);
            Put('}');
            --_depth;
        }

        public void BeginArray()
        {
            Separate();
            Put('[');
        }

        public void EndArray() => Put(']');

        public void Write(bool value) => Literal(value ? "true" : "false");

        public void Write(ulong value)
        {
            Span<char> digits = stackalloc char[20];
            value.TryFormat(digits, out int length, default, CultureInfo.InvariantCulture);
            Literal(digits.Slice(0, length));
        }

        public void Write(double value)
        {
            if (!double.IsFinite(value)) throw Fault("must be finite");
            // 17 digits read back as the same number.
            Span<char> digits = stackalloc char[32];
            value.TryFormat(digits, out int length, "G17", CultureInfo.InvariantCulture);
            Literal(digits.Slice(0, length));
        }

        public void Write(Vec3 v) => Numbers(stackalloc[] { v.X, v.Y, v.Z });

        public void Write(Quat q) => Numbers(stackalloc[] { q.X, q.Y, q.Z, q.W });

        public void Write(string[] keys, int choice) =>
            Write((uint)choice < keys.Length ? keys[choice] : throw Fault($"has no value {choice}"));

        public void Write(Reference reference)
        {
            if (reference.Name != null) Write(reference.Name);
            else Write(reference.Id);
        }

        public void Write(string text)
        {
            if (text == null) throw Fault("must not be null");
            Separate();
            Put('"');
            int start = 0;
            for (int i = 0; i < text.Length; ++i)
            {
                if (text[i] is >= ' ' and not '"' and not '\\') continue;
                Put(text.AsSpan(start, i - start));
                Put("\\u00");
                Put("0123456789abcdef"[text[i] / 16]);
                Put("0123456789abcdef"[text[i] % 16]);
                start = i + 1;
            }
            Put(text.AsSpan(start));
            Put('"');
        }

        private ArgumentException Fault(string problem) => new ArgumentException($"{_key}: {problem}");

        private void Numbers(Span<double> numbers)
        {
            BeginArray();
            foreach (double number in numbers) Write(number);
            EndArray();
        }

        private void Literal(ReadOnlySpan<char> text)
        {
            Separate();
            Put(text);
        }

        private void Separate()
        {
            if (_length > 0 && (char)_bytes[_length - 1] is not ('{' or '[' or ':')) Put(',');
        }

        private void Put(char ascii)
        {
            Reserve(1);
            _bytes[_length++] = (byte)ascii;
        }

        private void Put(ReadOnlySpan<char> text)
        {
            if (text.IsEmpty) return;
            Reserve(Native.Utf8.GetMaxByteCount(text.Length));
            _length += Native.Utf8.GetBytes(text, _bytes.AsSpan(_length));
        }

        private void Reserve(int more)
        {
            if (_length + more > _bytes.Length) Array.Resize(ref _bytes, 2 * (_length + more));
        }
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tumble
{
    internal static unsafe partial class Native
    {
        /// <summary>Throws on half of a surrogate pair, where the default encoding would replace it.</summary>
        public static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        /// <summary>The bytes before the zero that ends a C string.</summary>
        public static Span<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0) ++length;
            return new Span<byte>(text, length);
        }

        public static string TextOf(byte* text) => Encoding.UTF8.GetString(BytesOf(text));

        public static void Check(Status status)
        {
            if (status == Status.Ok) return;
            string message = TextOf(tumble_last_error());
            throw status == Status.BadArgument ? new ArgumentException(message) : new TumbleException(message);
        }

        /// <summary>Like Check, but something that is not there is no failure.</summary>
        public static bool Found(Status status)
        {
            if (status != Status.NotFound) Check(status);
            return status == Status.Ok;
        }

        public static void CheckVersion()
        {
            uint found = tumble_abi_version();
            if (found >> 16 == AbiVersion >> 16 && found >= AbiVersion) return;
            static string Spelled(uint version) => $"{version >> 16}.{version & 0xFFFF}";
            throw new TumbleException(
                $"libtumble has ABI {Spelled(found)}, and this package needs {Spelled(AbiVersion)}");
        }
    }

    /// <summary>Owns a TumbleClient, which is freed once even if the Client is never disposed.</summary>
    internal sealed class ClientHandle : SafeHandle
    {
        public ClientHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.tumble_destroy(handle);
            return true;
        }
    }

    /// <summary>
    /// The C strings that are passed to one call. Disposing frees them, and it can then be used again.
    /// </summary>
    internal sealed unsafe class NativeTexts : IDisposable
    {
        private readonly List<IntPtr> _blocks = new List<IntPtr>();

        public byte* Add(string? text, string argument)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("must not hold a zero character", argument);
            int length = Native.Utf8.GetByteCount(text);
            var bytes = (byte*)Marshal.AllocHGlobal(length + 1);
            _blocks.Add((IntPtr)bytes);
            bytes[Native.Utf8.GetBytes(text, new Span<byte>(bytes, length + 1))] = 0;
            return bytes;
        }

        public void Dispose()
        {
            foreach (IntPtr block in _blocks) Marshal.FreeHGlobal(block);
            _blocks.Clear();
        }
    }
}

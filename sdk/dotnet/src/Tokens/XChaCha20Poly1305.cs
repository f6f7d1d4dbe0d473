using System;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Tumble
{
    /// <summary>
    /// Encryption as in RFC 8439, with the 24-byte nonce of draft-irtf-cfrg-xchacha. .NET Standard 2.1 has neither.
    /// No branch and no index depends on a secret.
    /// </summary>
    internal static class XChaCha20Poly1305
    {
        public const int TagSize = 16;

        /// <summary>Gives the ciphertext and then its tag.</summary>
        public static byte[] Seal(byte[] key, byte[] nonce, byte[] associated, byte[] plain)
        {
            var subkey = new byte[32];
            uint[] mixed = Rounds(StateOf(key, nonce.AsSpan(0, 16)));
            for (int i = 0; i < 8; ++i) WriteUInt32LittleEndian(subkey.AsSpan(4 * i), mixed[i < 4 ? i : i + 8]);

            // The block counter and four zeros come before the rest of the nonce. Block 0 keys Poly1305.
            var position = new byte[16];
            nonce.AsSpan(16, 8).CopyTo(position.AsSpan(8));
            byte[] stream = KeyStream(StateOf(subkey, position), blocks: 1 + (plain.Length + 63) / 64);
            var result = new byte[plain.Length + TagSize];
            for (int i = 0; i < plain.Length; ++i) result[i] = (byte)(plain[i] ^ stream[64 + i]);

            static int Padded(int length) => (length + 15) / 16 * 16;
            var signed = new byte[Padded(associated.Length) + Padded(plain.Length) + 16];
            associated.CopyTo(signed, 0);
            Array.Copy(result, 0, signed, Padded(associated.Length), plain.Length);
            WriteInt64LittleEndian(signed.AsSpan(signed.Length - 16), associated.Length);
            WriteInt64LittleEndian(signed.AsSpan(signed.Length - 8), plain.Length);
            Poly1305(stream.AsSpan(0, 32), signed).CopyTo(result, plain.Length);
            return result;
        }

        /// <summary>Works modulo 2^130 - 5, on numbers of five 26-bit limbs with the lowest first.</summary>
        public static byte[] Poly1305(ReadOnlySpan<byte> key, ReadOnlySpan<byte> message)
        {
            byte[] clamped = key.Slice(0, 16).ToArray();
            for (int i = 3; i < 16; i += 4) clamped[i] &= 0x0F;
            for (int i = 4; i < 16; i += 4) clamped[i] &= 0xFC;
            ulong[] r = Limbs(clamped, 0);

            var sum = new ulong[5];
            for (int at = 0; at < message.Length; at += 16)
            {
                ulong[] block = Limbs(message.Slice(at, Math.Min(16, message.Length - at)), 1);
                var product = new ulong[5];
                for (int i = 0; i < 5; ++i)
                {
                    // A limb that would lie past 2^130 wraps round, times 5.
                    for (int k = 0; k < 5; ++k)
                    {
                        product[(i + k) % 5] += (sum[i] + block[i]) * r[k] * (i + k < 5 ? 1u : 5u);
                    }
                }
                Reduce(product);
                sum = product;
            }

            // This leaves the sum below 2^130. It is then at least the prime exactly if adding 5 overflows.
            Reduce(sum);
            Reduce(sum);
            var trial = (ulong[])sum.Clone();
            trial[0] += 5;
            sum[0] += 5 * Carry(trial);

            ulong[] s = Limbs(key.Slice(16, 16), 0);
            for (int i = 0; i < 5; ++i) sum[i] += s[i];
            Carry(sum);
            var tag = new byte[TagSize];
            WriteUInt64LittleEndian(tag, sum[0] | sum[1] << 26 | sum[2] << 52);
            WriteUInt64LittleEndian(tag.AsSpan(8), sum[2] >> 12 | sum[3] << 14 | sum[4] << 40);
            return tag;
        }

        /// <summary>The little-endian number of up to 16 bytes, followed by the byte <paramref name="top"/>.</summary>
        private static ulong[] Limbs(ReadOnlySpan<byte> bytes, byte top)
        {
            var padded = new byte[17];
            bytes.CopyTo(padded);
            padded[bytes.Length] = top;
            var limbs = new ulong[5];
            for (int i = 0; i < 5; ++i)
            {
                limbs[i] = ReadUInt32LittleEndian(padded.AsSpan(26 * i / 8)) >> (26 * i % 8) & 0x3FFFFFF;
            }
            return limbs;
        }

        /// <summary>Carries, and adds what overflowed back in: 2^130 is 5.</summary>
        private static void Reduce(ulong[] limbs)
        {
            ulong overflow = Carry(limbs);
            limbs[0] += 5 * overflow;
        }

        /// <summary>Brings each limb below 2^26, and gives what overflowed the highest.</summary>
        private static ulong Carry(ulong[] limbs)
        {
            ulong carry = 0;
            for (int i = 0; i < limbs.Length; ++i)
            {
                carry += limbs[i];
                limbs[i] = carry & 0x3FFFFFF;
                carry >>= 26;
            }
            return carry;
        }

        private static uint[] StateOf(byte[] key, ReadOnlySpan<byte> position)
        {
            uint[] state = { 0x61707865, 0x3320646E, 0x79622D32, 0x6B206574, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 };
            for (int i = 0; i < 8; ++i) state[4 + i] = ReadUInt32LittleEndian(key.AsSpan(4 * i));
            for (int i = 0; i < 4; ++i) state[12 + i] = ReadUInt32LittleEndian(position.Slice(4 * i));
            return state;
        }

        private static byte[] KeyStream(uint[] state, int blocks)
        {
            var stream = new byte[64 * blocks];
            for (int block = 0; block < blocks; ++block, ++state[12])
            {
                uint[] mixed = Rounds(state);
                for (int i = 0; i < 16; ++i)
                {
                    WriteUInt32LittleEndian(stream.AsSpan(64 * block + 4 * i), mixed[i] + state[i]);
                }
            }
            return stream;
        }

        /// <summary>Twenty rounds, on the state's columns and its diagonals in turn.</summary>
        private static uint[] Rounds(uint[] state)
        {
            var x = (uint[])state.Clone();
            void Mix(int a, int b, int d, int bits)
            {
                x[a] += x[b];
                x[d] ^= x[a];
                x[d] = x[d] << bits | x[d] >> (32 - bits);
            }

            for (int round = 0; round < 20; ++round)
            {
                for (int a = 0, slant = round % 2; a < 4; ++a)
                {
                    int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
                    Mix(a, b, d, 16);
                    Mix(c, d, b, 12);
                    Mix(a, b, d, 8);
                    Mix(c, d, b, 7);
                }
            }
            return x;
        }
    }
}

using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using static Tumble.Tests.Check;

namespace Tumble.Tests
{
    internal static class TokenTests
    {
        private static readonly string Key = Server.Output("keygen");

        public static void ATokenAdmitsAPlayerWithAllThatItSays() => WithKeyFile(file =>
        {
            using var server = new Server(flags: $"--key-file \"{file}\"");
            string token = new TokenMinter(File.ReadAllText(file)).Mint(new TokenRequest(server.Address, "[::1]:9")
            {
                Name = "Zoë 🎲",
                Worlds = { "main" },
                Claims = { ["rank"] = "7", ["team"] = "red" },
                ClientId = ulong.MaxValue - 1,
            });
            using var client = Client.Connect(null, new ConnectOptions { Token = token });
            Equal(Greeting(client), "Zoë 🎲|player|18446744073709551614|red");
            Throws<RefusedException>(() => client.Wait(client.JoinAsync("other")), "token");
        });

        public static void TheFirstKeyOfAFileIsUsed() => WithKeyFile(file =>
        {
            using var server = new Server(flags: $"--key-file \"{file}\"");
            string hex = Hex(Convert.FromBase64String(Key));
            var minter = new TokenMinter($"# Ours\r\nversion 1\r\n\r\n{hex}\r\n{new string('_', 42)}8\r\n");
            var request = new TokenRequest(server.Address) { Role = Role.Admin, Name = new string('n', 248) };
            using var client = Client.Connect(null, new ConnectOptions { Token = minter.Mint(request) });
            True(Greeting(client).StartsWith(request.Name + "|admin|", StringComparison.Ordinal));
        });

        public static void AddressesAndTimesAreLaidOutAsTumbleTokenDoes() => WithKeyFile(file =>
        {
            static (int, string, long, string) Public(string token)
            {
                byte[] bytes = Convert.FromBase64String(token);
                long lifetime = BitConverter.ToInt64(bytes, 29) - BitConverter.ToInt64(bytes, 21);
                return (bytes.Length, Hex(bytes.AsSpan(0, 21)), lifetime, Hex(bytes.AsSpan(1085, 8 + 7 + 19)));
            }
            var request = new TokenRequest("203.0.113.5", "[2001:db8::a:1]:9") { Lifetime = 90, Timeout = 7 };
            string flags = $"--server {request.Servers[0]} --server {request.Servers[1]} --lifetime 90 --timeout 7";
            Equal(
                Public(new TokenMinter(Key).Mint(request)),
                Public(Server.Output($"token --key-file \"{file}\" {flags}")));
        });

        public static void MistakesAreNamed()
        {
            static void BadFile(string text, string words) =>
                Throws<FormatException>(() => _ = new TokenMinter(text), words);
            BadFile("# nothing", "holds no key");
            BadFile("\n" + Key.Substring(2), "line 2: not a key");
            BadFile(new string('0', 64), "all-zero");
            BadFile($"version 2\n{Key}", "format version 2");
            BadFile($"{Key}\n{Key}\n{Key}", "line 3: at most two");

            static void Bad(TokenRequest request, string words) =>
                Throws<ArgumentException>(() => new TokenMinter(Key).Mint(request), words);
            Bad(new TokenRequest(), "1 to 32");
            Bad(new TokenRequest(Enumerable.Repeat("127.0.0.1", 33).ToArray()), "1 to 32");
            Bad(new TokenRequest("127.0.0.1:65536"), "is not HOST");
            Bad(new TokenRequest("127.0.0.1") { Name = "a\nb" }, "name: must be printable");
            Bad(new TokenRequest("127.0.0.1") { Name = new string('é', 125) }, "take 250 bytes");
            Bad(new TokenRequest("127.0.0.1") { Claims = { [""] = "x" } }, "claims:");
            Bad(new TokenRequest("127.0.0.1") { Role = (Role)3 }, "role:");
            Bad(new TokenRequest("127.0.0.1") { Lifetime = 0 }, "lifetime:");
            Bad(new TokenRequest("127.0.0.1") { Timeout = 3601 }, "timeout:");
        }

        /// <summary>draft-irtf-cfrg-xchacha-03, A.3.1.</summary>
        public static void TheCipherGivesTheDraftsVector()
        {
            static byte[] Counting(int first, int count) =>
                Enumerable.Range(first, count).Select(i => (byte)i).ToArray();
            byte[] plain = Encoding.ASCII.GetBytes(
                "Ladies and Gentlemen of the class of '99: If I could offer you only "
                + "one tip for the future, sunscreen would be it.");
            byte[] associated = Bytes("50515253c0c1c2c3c4c5c6c7");
            Equal(
                Hex(XChaCha20Poly1305.Seal(Counting(0x80, 32), Counting(0x40, 24), associated, plain)),
                "bd6d179d3e83d43b9576579493c0e939572a1700252bfaccbed2902c21396cbb731c7f1b0b4aa6440bf3a82f4eda7e39"
                + "ae64c6708c54c216cb96b72e1213b4522f8c9ba40db5d945b11b69b982c1bb9e3f3fac2bc369488f76b2383565d3fff9"
                + "21f9664c97637da9768812f615c68b13b52ec0875924c1c7987947deafd8780acf49");
        }

        /// <summary>
        /// RFC 8439, 2.5.2, and then that section's definition on keys and messages that carry a lot.
        /// </summary>
        public static void Poly1305IsTheRfcs()
        {
            byte[] example = Bytes("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b");
            byte[] text = Encoding.ASCII.GetBytes("Cryptographic Forum Research Group");
            Equal(Hex(XChaCha20Poly1305.Poly1305(example, text)), "a8061dc1305136c6c22b8baf0c0127a9");

            static BigInteger Number(ReadOnlySpan<byte> bytes) =>
                new BigInteger(bytes.ToArray().Append((byte)0).ToArray());
            var random = new Random(1);
            for (int trial = 0; trial < 5000; ++trial)
            {
                byte[] key = new byte[32], message = new byte[trial % 2 == 0 ? 16 * random.Next(4) : random.Next(100)];
                random.NextBytes(key);
                random.NextBytes(message);
                if (trial % 4 < 3) Array.Fill(message, (byte)0xFF);
                if (trial % 4 == 1) Array.Fill(key, (byte)0xFF);
                if (trial % 2 == 0 && message.Length > 0)
                {
                    // With a small r, these sums end within a few of the prime.
                    Array.Clear(key, 0, 16);
                    (key[0], message[0]) = ((byte)random.Next(1, 5), (byte)random.Next(0xF8, 0x100));
                }
                BigInteger r = Number(key.AsSpan(0, 16)) & Number(Bytes("ffffff0ffcffff0ffcffff0ffcffff0f")), sum = 0;
                for (int at = 0; at < message.Length; at += 16)
                {
                    int length = Math.Min(16, message.Length - at);
                    sum += Number(message.AsSpan(at, length)) + (BigInteger.One << (8 * length));
                    sum = sum * r % ((BigInteger.One << 130) - 5);
                }
                Equal(
                    Number(XChaCha20Poly1305.Poly1305(key, message)),
                    (sum + Number(key.AsSpan(16))) % (BigInteger.One << 128));
            }
        }

        private static string Greeting(Client client)
        {
            string? greeting = null;
            client.MessageReceived += (topic, data) => greeting = data;
            client.Wait(client.JoinAsync());
            client.PollUntil(() => greeting != null);
            return greeting!;
        }

        private static void WithKeyFile(Action<string> test)
        {
            string file = Path.GetTempFileName();
            try
            {
                File.WriteAllText(file, Key + "\n");
                test(file);
            }
            finally
            {
                File.Delete(file);
            }
        }

        private static string Hex(ReadOnlySpan<byte> bytes) =>
            BitConverter.ToString(bytes.ToArray()).Replace("-", "").ToLowerInvariant();

        private static byte[] Bytes(string hex) =>
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();
    }
}

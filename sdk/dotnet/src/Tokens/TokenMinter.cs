using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

namespace Tumble
{
    /// <summary>
    /// Makes netcode 1.02 connect tokens, for a back end. It needs no native library, and any number of threads may use
    /// it. Never put a key in a game: whoever has it can mint an admin.
    /// </summary>
    public sealed class TokenMinter
    {
        private const ulong ProtocolId = 0x54554D424C453031;
        private const int TokenSize = 2048;
        private const int SealedSize = 1024;
        private const int MaxServers = 32;
        private const int DefaultPort = 7777;
        private const int MaxLifetime = 366 * 24 * 3600;
        private const int MaxTimeout = 3600;

        private readonly byte[] _key;

        /// <summary>Takes the text of a key file, as tumble keygen writes it, and uses its first key.</summary>
        public TokenMinter(string keyFileText) =>
            _key = KeyFile.FirstKey(keyFileText ?? throw new ArgumentNullException(nameof(keyFileText)));

        /// <summary>
        /// Gives a token in base64, which is good for one connection. Send it to the player over a secret channel, such
        /// as HTTPS. It blocks only to look up a server's name.
        /// </summary>
        public string Mint(TokenRequest request)
        {
            CheckSeconds(request.Lifetime, MaxLifetime, "lifetime");
            CheckSeconds(request.Timeout, MaxTimeout, "timeout");
            byte[] userData = request.UserData();
            List<IPEndPoint> servers = request.Servers.SelectMany(Resolve).ToList();
            if (servers.Count is < 1 or > MaxServers)
            {
                throw new ArgumentException($"a token names from 1 to {MaxServers} server addresses");
            }

            long created = DateTimeOffset.UtcNow.ToUnixTimeSeconds();
            long expires = created + request.Lifetime;
            byte[] nonce = RandomBytes(24);
            // The client and the server both get these. The random bytes are the keys of the two directions.
            byte[] terms = Bytes(writer =>
            {
                writer.Write(request.Timeout);
                writer.Write(servers.Count);
                foreach (IPEndPoint server in servers) WriteAddress(writer, server);
                writer.Write(RandomBytes(64));
            });
            byte[] secret = Bytes(writer =>
            {
                writer.Write(request.ClientId ?? BitConverter.ToUInt64(RandomBytes(8), 0));
                writer.Write(terms);
                writer.Write(userData);
                writer.BaseStream.SetLength(SealedSize - XChaCha20Poly1305.TagSize);
            });
            byte[] associated = Bytes(writer =>
            {
                WriteVersion(writer);
                writer.Write(expires);
            });
            return Convert.ToBase64String(Bytes(writer =>
            {
                WriteVersion(writer);
                writer.Write(created);
                writer.Write(expires);
                writer.Write(nonce);
                writer.Write(XChaCha20Poly1305.Seal(_key, nonce, associated, secret));
                writer.Write(terms);
                writer.BaseStream.SetLength(TokenSize);
            }));
        }

        private static void CheckSeconds(int seconds, int most, string field)
        {
            if (seconds < 1 || seconds > most)
            {
                throw new ArgumentException($"{field}: must be from 1 to {most} seconds");
            }
        }

        private static IEnumerable<IPEndPoint> Resolve(string server)
        {
            Match parts =
                Regex.Match(server, @"^(?:\[(?<host>[^\]]+)\]|(?<host>[^:\[\]\s]+))(?::(?<port>[0-9]{1,5}))?\z");
            Group port = parts.Groups["port"];
            int number = port.Success ? int.Parse(port.Value, CultureInfo.InvariantCulture) : DefaultPort;
            if (!parts.Success || number is < 1 or > IPEndPoint.MaxPort)
            {
                throw new ArgumentException($"servers: \"{server}\" is not HOST, HOST:PORT or [IPv6]:PORT");
            }
            try
            {
                return Dns.GetHostAddresses(parts.Groups["host"].Value)
                    .Distinct().Select(ip => new IPEndPoint(ip, number));
            }
            catch (SocketException error)
            {
                throw new ArgumentException($"servers: cannot find \"{server}\": {error.Message}", error);
            }
        }

        private static void WriteVersion(BinaryWriter writer)
        {
            writer.Write(Encoding.ASCII.GetBytes("NETCODE 1.02\0"));
            writer.Write(ProtocolId);
        }

        private static void WriteAddress(BinaryWriter writer, IPEndPoint server)
        {
            byte[] ip = server.Address.GetAddressBytes();
            bool isV6 = ip.Length == 16;
            writer.Write((byte)(isV6 ? 2 : 1));
            // An IPv6 address is eight little-endian groups.
            for (int i = 0; i < ip.Length; ++i) writer.Write(ip[isV6 ? i ^ 1 : i]);
            writer.Write((ushort)server.Port);
        }

        /// <summary>A BinaryWriter is little-endian on every machine, as netcode is.</summary>
        private static byte[] Bytes(Action<BinaryWriter> write)
        {
            using var stream = new MemoryStream();
            using var writer = new BinaryWriter(stream);
            write(writer);
            return stream.ToArray();
        }

        private static byte[] RandomBytes(int count)
        {
            var bytes = new byte[count];
            RandomNumberGenerator.Fill(bytes);
            return bytes;
        }
    }
}

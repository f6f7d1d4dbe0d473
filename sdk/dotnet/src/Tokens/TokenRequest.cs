using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Tumble
{
    /// <summary>What a connect token is to say. The name, the worlds and the claims share 248 bytes.</summary>
    public sealed class TokenRequest
    {
        private const int UserDataSize = 256;

        /// <summary>The magic number, the version, the role, the name's length and the count of worlds.</summary>
        private const int FixedSize = 8;

        public TokenRequest(params string[] servers) => Servers = new List<string>(servers);

        /// <summary>
        /// The public addresses that the client tries in turn, as "HOST", "HOST:PORT" or "[IPv6]:PORT". A name stands
        /// for all its addresses, and there may be 32 in all.
        /// </summary>
        public List<string> Servers { get; }

        public Role Role { get; set; } = Role.Player;

        public string Name { get; set; } = "";

        /// <summary>Those that it may join or create. If there are none, it may enter any.</summary>
        public List<string> Worlds { get; } = new List<string>();

        /// <summary>What the rules are told, such as a team.</summary>
        public Dictionary<string, string> Claims { get; } = new Dictionary<string, string>();

        /// <summary>
        /// Give the account's id, and a server takes one connection for that account. Random if null.
        /// </summary>
        public ulong? ClientId { get; set; }

        /// <summary>Seconds within which it must be used, up to 366 days. The player may then stay.</summary>
        public int Lifetime { get; set; } = 60;

        /// <summary>Seconds of silence that end a UDP connection, up to an hour.</summary>
        public int Timeout { get; set; } = 10;

        internal byte[] UserData()
        {
            if (!Enum.IsDefined(typeof(Role), Role)) throw new ArgumentException($"role: has no value {Role}");
            if (Claims.ContainsKey("")) throw new ArgumentException("claims: a key must not be empty");
            using var data = new MemoryStream();
            void Put(string text, string field)
            {
                if (text == null || text.Any(char.IsControl))
                {
                    throw new ArgumentException($"{field}: must be printable");
                }
                byte[] bytes = Native.Utf8.GetBytes(text);
                data.WriteByte((byte)bytes.Length);
                data.Write(bytes);
            }

            data.Write(Encoding.ASCII.GetBytes("TMBG\u0001"));
            data.WriteByte((byte)Role);
            Put(Name, "name");
            data.WriteByte((byte)Worlds.Count);
            foreach (string world in Worlds) Put(world, "worlds");
            if (Claims.Count > 0) data.WriteByte((byte)Claims.Count);
            foreach (KeyValuePair<string, string> claim in Claims)
            {
                Put(claim.Key, "claims");
                Put(claim.Value, "claims");
            }
            if (data.Length > UserDataSize)
            {
                throw new ArgumentException($"the name, worlds and claims take {data.Length - FixedSize} bytes, "
                    + $"and a token has room for {UserDataSize - FixedSize}");
            }
            data.SetLength(UserDataSize);
            return data.ToArray();
        }
    }
}

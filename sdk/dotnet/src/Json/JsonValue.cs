using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Tumble
{
    /// <summary>
    /// The JSON that libtumble writes, which is valid and has no white space. .NET Standard 2.1 and Unity have no
    /// System.Text.Json.
    /// </summary>
    internal readonly struct JsonValue
    {
        // A dictionary, a list, a string (which also holds the text of a number or a boolean), or null.
        private readonly object? _value;

        private JsonValue(object? value) => _value = value;

        public JsonValue this[string key] => Members[key];

        public JsonValue this[int index] => Items[index];

        private Dictionary<string, JsonValue> Members => (Dictionary<string, JsonValue>)_value!;

        private List<JsonValue> Items => (List<JsonValue>)_value!;

        public static unsafe JsonValue Parse(byte* text)
        {
            int at = 0;
            return Parse(Native.TextOf(text), ref at);
        }

        public bool Has(string key) => Members.TryGetValue(key, out JsonValue member) && member._value != null;

        public string String() => (string)_value!;

        public bool Bool() => String() == "true";

        public ulong Ulong() => ulong.Parse(String(), CultureInfo.InvariantCulture);

        /// <summary>A number that is not finite is written as null.</summary>
        public double Double() =>
            _value == null ? double.NaN : double.Parse(String(), NumberStyles.Float, CultureInfo.InvariantCulture);

        public Vec3 Vec3() => new Vec3(this[0].Double(), this[1].Double(), this[2].Double());

        public Quat Quat() => new Quat(this[0].Double(), this[1].Double(), this[2].Double(), this[3].Double());

        /// <summary>An enum's value, which is written as its key or its number. An unknown key is -1.</summary>
        public int Choice(string[] keys) => char.IsDigit(String()[0]) ? (int)Ulong() : Array.IndexOf(keys, String());

        public List<T> List<T>(Converter<JsonValue, T> read) => Items.ConvertAll(read);

        private static JsonValue Parse(string text, ref int at)
        {
            switch (text[at++])
            {
                case '{':
                    var members = new Dictionary<string, JsonValue>();
                    while (HasMore(text, ref at))
                    {
                        string key = Parse(text, ref at).String();
                        ++at;
                        members[key] = Parse(text, ref at);
                    }
                    return new JsonValue(members);
                case '[':
                    var items = new List<JsonValue>();
                    while (HasMore(text, ref at)) items.Add(Parse(text, ref at));
                    return new JsonValue(items);
                case '"':
                    return new JsonValue(ParseString(text, ref at));
                default:
                    int start = at - 1;
                    while (at < text.Length && text[at] is not (',' or '}' or ']')) ++at;
                    return new JsonValue(text[start] == 'n' ? null : text[start..at]);
            }
        }

        /// <summary>Steps over a comma, or over the end of an object or an array.</summary>
        private static bool HasMore(string text, ref int at)
        {
            char next = text[at];
            if (next is ',' or '}' or ']') ++at;
            return next is not ('}' or ']');
        }

        private static string ParseString(string text, ref int at)
        {
            var result = new StringBuilder();
            for (char next; (next = text[at++]) != '"'; result.Append(next))
            {
                if (next != '\\') continue;
                next = text[at++];
                if (next == 'u') next = (char)Convert.ToUInt16(text[at..(at += 4)], 16);
                else if ("bfnrt".IndexOf(next) is >= 0 and int letter) next = "\b\f\n\r\t"[letter];
            }
            return result.ToString();
        }
    }
}

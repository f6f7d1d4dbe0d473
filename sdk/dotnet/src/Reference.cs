using System.Globalization;

namespace Tumble
{
    /// <summary>A body or a joint, by its id or its name. Either converts to this, and so does a Body.</summary>
    public readonly struct Reference
    {
        private Reference(ulong id, string? name) => (Id, Name) = (id, name);

        public ulong Id { get; }

        /// <summary>Null if it goes by its id.</summary>
        public string? Name { get; }

        public static implicit operator Reference(ulong id) => new Reference(id, null);
        public static implicit operator Reference(string name) => new Reference(0, name);
        public static implicit operator Reference(in Body body) => body.Id;

        public override string ToString() => Name ?? "#" + Id.ToString(CultureInfo.InvariantCulture);
    }
}

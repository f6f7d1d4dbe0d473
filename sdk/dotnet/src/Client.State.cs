using System;
using System.Collections.Generic;
using static Tumble.Native;

namespace Tumble
{
    // What the client knows, as of the last poll. A method that takes a list replaces its items.
    public sealed unsafe partial class Client
    {
        private static readonly Lister<TumbleBody> ListBodies =
            (client, _, items, capacity, count) => tumble_get_bodies(client, items, capacity, count);
        private static readonly Lister<TumbleJoint> ListJoints =
            (client, _, items, capacity, count) => tumble_get_joints(client, items, capacity, count);
        private static readonly Lister<TumbleWheel> ListWheels =
            (client, body, items, capacity, count) => tumble_get_wheels(client, body, items, capacity, count);
        private static readonly Lister<TumbleMemoryEntry> ListMemory =
            (client, _, items, capacity, count) => tumble_get_memory(client, items, capacity, count);

        private TumbleBody[] _bodies = new TumbleBody[64];
        private TumbleJoint[] _joints = new TumbleJoint[8];
        private TumbleWheel[] _wheels = new TumbleWheel[4];
        private TumbleMemoryEntry[] _memory = new TumbleMemoryEntry[32];

        private delegate Status Lister<T>(ClientHandle client, ulong body, T* items, uint capacity, uint* count)
            where T : unmanaged;

        private delegate Status JsonGetter(byte** json);

        public Session Session
        {
            get
            {
                lock (_handle)
                {
                    var native = new TumbleSession { Size = (uint)sizeof(TumbleSession) };
                    Check(tumble_get_session(_handle, &native));
                    return new Session(native, Axes, _texts);
                }
            }
        }

        /// <summary>Fills the list with the bodies in view, oldest first.</summary>
        public void GetBodies(List<Body> bodies)
        {
            lock (_handle)
            {
                bodies.Clear();
                foreach (ref readonly TumbleBody body in Fetch(ref _bodies, 0, ListBodies))
                {
                    bodies.Add(new Body(body, Axes, _texts));
                }
            }
        }

        /// <summary>False if no body in view has that id or name.</summary>
        public bool TryGetBody(Reference reference, out Body body)
        {
            lock (_handle)
            {
                using NativeTexts arguments = _arguments;
                var native = new TumbleBody { Size = (uint)sizeof(TumbleBody) };
                bool found = Found(reference.Name == null
                    ? tumble_get_body(_handle, reference.Id, &native)
                    : tumble_find_body(_handle, arguments.Add(reference.Name, nameof(reference)), &native));
                body = found ? new Body(native, Axes, _texts) : default;
                return found;
            }
        }

        /// <summary>False if the body is not a vehicle in view.</summary>
        public bool TryGetVehicle(ulong body, out VehicleState vehicle)
        {
            lock (_handle)
            {
                var native = new TumbleVehicle { Size = (uint)sizeof(TumbleVehicle) };
                bool found = Found(tumble_get_vehicle(_handle, body, &native));
                vehicle = new VehicleState(native, Axes, _texts);
                return found;
            }
        }

        /// <summary>Fills the list with a vehicle's wheels. Any other body has none.</summary>
        public void GetWheels(ulong body, List<WheelState> wheels)
        {
            lock (_handle)
            {
                wheels.Clear();
                foreach (ref readonly TumbleWheel wheel in Fetch(ref _wheels, body, ListWheels))
                {
                    wheels.Add(new WheelState(wheel, Axes, _texts));
                }
            }
        }

        /// <summary>Fills the list with the joints, in order of id.</summary>
        public void GetJoints(List<JointInfo> joints)
        {
            lock (_handle)
            {
                joints.Clear();
                foreach (ref readonly TumbleJoint joint in FetchJoints())
                {
                    joints.Add(new JointInfo(joint, Axes, _texts));
                }
            }
        }

        /// <summary>Fills the list with the driven body's memory, which is predicted if the body is.</summary>
        public void GetMemory(List<MemoryEntry> entries)
        {
            lock (_handle)
            {
                entries.Clear();
                foreach (ref readonly TumbleMemoryEntry entry in Fetch(ref _memory, 0, ListMemory))
                {
                    entries.Add(new MemoryEntry(entry, Axes, _texts));
                }
            }
        }

        /// <summary>One value of the driven body's memory, or null. A boolean is 0 or 1.</summary>
        public double? GetMemory(string key)
        {
            lock (_handle)
            {
                using NativeTexts arguments = _arguments;
                var entry = new TumbleMemoryEntry { Size = (uint)sizeof(TumbleMemoryEntry) };
                return Found(tumble_find_memory(_handle, arguments.Add(key, nameof(key)), &entry)) ? entry.Value : null;
            }
        }

        /// <summary>From the world's key-value state, or null.</summary>
        public string? GetValue(string key)
        {
            lock (_handle)
            {
                using NativeTexts arguments = _arguments;
                byte* value;
                bool found = Found(tumble_get_value(_handle, arguments.Add(key, nameof(key)), &value));
                return found ? _texts.Get(value) : null;
            }
        }

        /// <summary>Fills the list with the keys of the world's key-value state.</summary>
        public void GetKeys(List<string> keys)
        {
            lock (_handle)
            {
                keys.Clear();
                byte* key;
                while (Found(tumble_get_key(_handle, (uint)keys.Count, &key))) keys.Add(_texts.Get(key));
            }
        }

        /// <summary>
        /// Null for a body out of view, and for a large shape until its BodyChanged. It makes garbage.
        /// </summary>
        public Shape? GetShape(ulong body) => ReadJson(json => tumble_get_shape(_handle, body, json), Shape.Read);

        /// <summary>
        /// The body's other keys, or null if it is out of view. Without prediction, only Enabled and the layout of
        /// Vehicle are sent. It makes garbage.
        /// </summary>
        public BodyTraits? GetTraits(ulong body) =>
            ReadJson(json => tumble_get_traits(_handle, body, json), BodyTraits.Read);

        /// <summary>The world as it was on joining, or null if the client is in none. It makes garbage.</summary>
        public WorldInfo? GetWorld() => ReadJson(json => tumble_get_world(_handle, json), WorldInfo.Read);

        /// <summary>It makes garbage.</summary>
        public List<WaterField> GetWater() => ReadJson(
            json => tumble_get_water(_handle, json), (list, axes) => list.List(item => WaterField.Read(item, axes)))!;

        private T? ReadJson<T>(JsonGetter get, Func<JsonValue, Axes, T> read) where T : class
        {
            lock (_handle)
            {
                byte* json;
                return Found(get(&json)) ? read(JsonValue.Parse(json), Axes) : null;
            }
        }

        private Span<TumbleJoint> FetchJoints() => Fetch(ref _joints, 0, ListJoints);

        /// <summary>Reads a list into the buffer, which grows when it is too short.</summary>
        private Span<T> Fetch<T>(ref T[] buffer, ulong body, Lister<T> list) where T : unmanaged
        {
            while (true)
            {
                uint count;
                fixed (T* items = buffer)
                {
                    // Every struct of the C API starts with its size.
                    *(uint*)items = (uint)sizeof(T);
                    if (!Found(list(_handle, body, items, (uint)buffer.Length, &count))) return default;
                }
                if (count <= buffer.Length) return buffer.AsSpan(0, (int)count);
                buffer = new T[2 * count];
            }
        }
    }
}

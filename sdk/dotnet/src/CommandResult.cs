using System;
using System.Collections.Generic;

namespace Tumble
{
    /// <summary>What a command made, or what a query found. What does not apply to it is zero or empty.</summary>
    public sealed class CommandResult
    {
        /// <summary>The lists come as JSON, which calls bodies by name. <paramref name="idOf"/> looks one up.</summary>
        internal unsafe CommandResult(in TumbleNotice notice, Axes axes, GenericAxis? axis, Func<string, ulong> idOf)
        {
            JsonValue json = JsonValue.Parse(notice.Json);
            IReadOnlyList<T> ListOf<T>(string key, Converter<JsonValue, T> read) =>
                json.Has(key) ? json[key].List(read) : Array.Empty<T>();
            ulong BodyOf(JsonValue item) => idOf(item["body"].String());
            Vec3 Vector(JsonValue item, string key) => axes.Vector(item[key].Vec3());

            Tick = notice.Tick;
            Body = notice.Body;
            Joint = notice.Joint;
            if (json.Has("hit") && json["hit"].Bool())
            {
                Hit = new Hit(notice.Body, notice.T, axes.Vector(notice.Point), axes.Vector(notice.Normal));
            }
            Hits = ListOf("hits", h => new Hit(BodyOf(h), h["t"].Double(), Vector(h, "point"), Vector(h, "normal")));
            Bodies = ListOf("bodies", name => idOf(name.String()));
            Contacts = ListOf(
                "contacts",
                c => new Contact(BodyOf(c), Vector(c, "point"), Vector(c, "normal"), c["impulse"].Double()));
            Moment = notice.Moment;
            Position = axes.Along(axis, notice.Position);
            Speed = axes.Along(axis, notice.Speed);
            Force = notice.Force;
            Torque = notice.Torque;
        }

        /// <summary>The tick of the state that the command ran on.</summary>
        public ulong Tick { get; }

        /// <summary>The body that a spawn made, the first body of a prefab, or the body that a cast hit.</summary>
        public ulong Body { get; }

        /// <summary>The joint that was added.</summary>
        public ulong Joint { get; }

        /// <summary>A cast's nearest hit, or null for a miss.</summary>
        public Hit? Hit { get; }

        /// <summary>The hits of a ray cast with All, nearest first.</summary>
        public IReadOnlyList<Hit> Hits { get; }

        /// <summary>The bodies that an overlap found or a prefab made, oldest first.</summary>
        public IReadOnlyList<ulong> Bodies { get; }

        /// <summary>The answer to a ContactsQuery.</summary>
        public IReadOnlyList<Contact> Contacts { get; }

        /// <summary>For a cast that asked for a moment: the moment that the server used.</summary>
        public double Moment { get; }

        /// <summary>For a JointStateQuery: the joint's angle, travel or length.</summary>
        public double Position { get; }

        /// <summary>The rate of Position.</summary>
        public double Speed { get; }

        /// <summary>The size of the force that the joint bore in the last step, N.</summary>
        public double Force { get; }

        /// <summary>The size of that torque, N m.</summary>
        public double Torque { get; }
    }

    /// <summary>Where a cast meets a body.</summary>
    public readonly struct Hit
    {
        internal Hit(ulong body, double t, Vec3 point, Vec3 normal) =>
            (Body, T, Point, Normal) = (body, t, point, normal);

        public ulong Body { get; }

        /// <summary>From 0 at the start of the cast to 1 at its end.</summary>
        public double T { get; }

        public Vec3 Point { get; }

        /// <summary>Points out of the body.</summary>
        public Vec3 Normal { get; }
    }

    /// <summary>One point where a body touches another.</summary>
    public readonly struct Contact
    {
        internal Contact(ulong body, Vec3 point, Vec3 normal, double impulse) =>
            (Body, Point, Normal, Impulse) = (body, point, normal, impulse);

        /// <summary>The other body.</summary>
        public ulong Body { get; }

        public Vec3 Point { get; }

        /// <summary>Points out of the other body.</summary>
        public Vec3 Normal { get; }

        /// <summary>Along the normal in the last step, N s.</summary>
        public double Impulse { get; }
    }
}

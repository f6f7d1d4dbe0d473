namespace Tumble
{
    public enum EventKind
    {
        ContactBegin = (int)NoticeKind.ContactBegin,
        ContactEnd = (int)NoticeKind.ContactEnd,
        TriggerEnter = (int)NoticeKind.TriggerEnter,
        TriggerExit = (int)NoticeKind.TriggerExit,
        JointBreak = (int)NoticeKind.JointBreak,
        OutOfBounds = (int)NoticeKind.OutOfBounds,
        ControlEvent = (int)NoticeKind.ControlEvent,
    }

    /// <summary>
    /// Something that happened in the world's simulation. A field that its kind does not set is zero.
    /// </summary>
    public readonly struct WorldEvent
    {
        internal unsafe WorldEvent(in TumbleNotice notice, Axes axes, TextCache texts)
        {
            Kind = (EventKind)notice.EventKind;
            Status = (EventStatus)notice.EventStatus;
            Id = notice.EventId;
            Tick = notice.Tick;
            Body = notice.Body;
            Other = notice.Other;
            Joint = notice.Joint;
            Point = axes.Vector(notice.Point);
            Normal = axes.Vector(notice.Normal);
            Speed = notice.Speed;
            Impulse = notice.Impulse;
            Name = texts.Get(notice.Name);
            Data = texts.Get(notice.Text);
        }

        public EventKind Kind { get; }

        /// <summary>If it is Predicted, then EventConfirmed or EventWithdrawn follows with the same Id.</summary>
        public EventStatus Status { get; }

        /// <summary>Counts up from 1 in a world that is predicted, and is otherwise 0.</summary>
        public ulong Id { get; }

        public ulong Tick { get; }

        /// <summary>The older body of the two, the trigger, or the driven body of a control event.</summary>
        public ulong Body { get; }

        public ulong Other { get; }

        /// <summary>The joint that broke.</summary>
        public ulong Joint { get; }

        /// <summary>Where a contact began, or a joint broke.</summary>
        public Vec3 Point { get; }

        /// <summary>Points from Body to Other.</summary>
        public Vec3 Normal { get; }

        /// <summary>The speed of approach along the normal, m/s.</summary>
        public double Speed { get; }

        /// <summary>Along the normal, N s.</summary>
        public double Impulse { get; }

        /// <summary>For a control event: "jump", or what the control script called it.</summary>
        public string Name { get; }

        /// <summary>What the control script gave with it.</summary>
        public string Data { get; }
    }

    /// <summary>A body that came, changed or went. One that came may have gone again in the same poll.</summary>
    public readonly struct BodyNotice
    {
        internal BodyNotice(ulong id, string name) => (Id, Name) = (id, name);

        public ulong Id { get; }

        public string Name { get; }
    }

    public delegate void MessageHandler(string topic, string data);

    /// <summary>The value is "" if the key is gone.</summary>
    public delegate void ValueHandler(string key, string value);

    /// <summary>
    /// If it was replaced, a new world of the same name can be joined. Unless <paramref name="movedTo"/> is "", the
    /// client joins that world by itself.
    /// </summary>
    public delegate void WorldEndedHandler(bool replaced, string movedTo);

    public delegate void ClosedHandler(CloseReason reason, string message);
}

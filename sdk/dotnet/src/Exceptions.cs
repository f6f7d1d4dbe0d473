using System;

namespace Tumble
{
    /// <summary>A call failed, and the message says why. A bad argument gives an ArgumentException instead.</summary>
    public class TumbleException : Exception
    {
        internal TumbleException(string message) : base(message) { }
    }

    /// <summary>
    /// The server refused a request, which changed nothing, or a join was cut short. The message names the cause.
    /// </summary>
    public sealed class RefusedException : TumbleException
    {
        internal RefusedException(string message) : base(message) { }
    }

    /// <summary>The connection has ended. A request that was on its way may or may not have run.</summary>
    public sealed class ClosedException : TumbleException
    {
        internal ClosedException(CloseReason reason, string message) : base(message) => Reason = reason;

        public CloseReason Reason { get; }
    }
}

using System;
using System.Collections.Generic;
using static Tumble.Native;

namespace Tumble
{
    public sealed unsafe partial class Client
    {
        // In the order in which they were made.
        private readonly List<PendingRequest> _pending = new List<PendingRequest>();
        private uint _nextNotice;
        private uint _notices;
        private bool _polling;

        /// <summary>It comes once, last. Dispose does not raise it.</summary>
        public event ClosedHandler? Closed;

        /// <summary>
        /// The client has entered the world of that name. BodySpawned has already come for each body in view. The
        /// bodies of any earlier world are gone, with no event for each.
        /// </summary>
        public event Action<string>? Joined;

        /// <summary>The client's world was deleted or replaced. Its bodies are gone, with no event for each.</summary>
        public event WorldEndedHandler? WorldEnded;

        /// <summary>Why the server refused a command that was posted.</summary>
        public event Action<string>? Refused;

        /// <summary>From the world's rules.</summary>
        public event MessageHandler? MessageReceived;

        public event ValueHandler? ValueChanged;

        /// <summary>GetWater has something new.</summary>
        public event Action? WaterChanged;

        /// <summary>What the rules draw, for an admin who joined with DebugLines.</summary>
        public event Action<DebugLines>? DebugLinesDrawn;

        /// <summary>It is new, has come into view, or was there on joining.</summary>
        public event Action<BodyNotice>? BodySpawned;

        public event Action<BodyNotice, BodyChange>? BodyChanged;

        public event Action<BodyNotice>? BodyDespawned;

        public event Action<BodyNotice>? BodyLeftView;

        public event Action<WorldEvent>? ContactBegan;

        public event Action<WorldEvent>? ContactEnded;

        public event Action<WorldEvent>? TriggerEntered;

        public event Action<WorldEvent>? TriggerExited;

        public event Action<WorldEvent>? JointBroke;

        public event Action<WorldEvent>? OutOfBounds;

        /// <summary>A character jumped, or a control script called world.emit.</summary>
        public event Action<WorldEvent>? ControlEvent;

        /// <summary>An event that was predicted has happened on the server too, with these values.</summary>
        public event Action<WorldEvent>? EventConfirmed;

        /// <summary>An event that was predicted has not happened on the server.</summary>
        public event Action<WorldEvent>? EventWithdrawn;

        /// <summary>
        /// Sends and receives for that long, or with 0 does what is ready. It then advances the prediction, raises
        /// events and finishes tasks. Call it every frame, after SetInput and before reading bodies. If a handler
        /// throws, the next poll goes on from the next event.
        /// </summary>
        public void Poll(double seconds = 0)
        {
            lock (_handle)
            {
                if (_polling) throw new InvalidOperationException("a handler or a continuation must not poll or wait");
                _polling = true;
                try
                {
                    RaiseNotices();
                    uint notices;
                    Check(tumble_poll(_handle, seconds, &notices));
                    (_nextNotice, _notices) = (0, notices);
                    _texts.CountPoll();
                    RaiseNotices();
                }
                finally
                {
                    _polling = false;
                }
            }
        }

        private void RaiseNotices()
        {
            while (_nextNotice < _notices && !_handle.IsClosed)
            {
                var notice = new TumbleNotice { Size = (uint)sizeof(TumbleNotice) };
                Check(tumble_get_notice(_handle, _nextNotice++, &notice));
                Raise(notice);
            }
        }

        private void Raise(in TumbleNotice notice)
        {
            var kind = (NoticeKind)notice.Kind;
            switch (kind)
            {
                case NoticeKind.Closed:
                    string message = TextOf(notice.Text);
                    End((CloseReason)notice.Code, message);
                    Closed?.Invoke((CloseReason)notice.Code, message);
                    break;
                case NoticeKind.Joined: RaiseJoined(notice); break;
                case NoticeKind.Result: RaiseResult(notice); break;
                case NoticeKind.Worlds or NoticeKind.Statistics or NoticeKind.Clients:
                    TakeOldest(kind)?.Finish(notice);
                    break;
                case NoticeKind.Message: MessageReceived?.Invoke(_texts.Get(notice.Name), TextOf(notice.Text)); break;
                case NoticeKind.Value: ValueChanged?.Invoke(_texts.Get(notice.Name), _texts.Get(notice.Text)); break;
                case NoticeKind.WorldDeleted or NoticeKind.WorldReplaced: RaiseWorldEnded(notice); break;
                case NoticeKind.Water: WaterChanged?.Invoke(); break;
                case NoticeKind.DebugLines:
                    DebugLinesDrawn?.Invoke(DebugLines.Read(JsonValue.Parse(notice.Json), Axes));
                    break;
                case NoticeKind.BodySpawned: BodySpawned?.Invoke(BodyOf(notice)); break;
                case NoticeKind.BodyChanged: BodyChanged?.Invoke(BodyOf(notice), (BodyChange)notice.Code); break;
                case NoticeKind.BodyDespawned: BodyDespawned?.Invoke(BodyOf(notice)); break;
                case NoticeKind.BodyLeftView: BodyLeftView?.Invoke(BodyOf(notice)); break;
                default: HandlersOf(kind)?.Invoke(new WorldEvent(notice, Axes, _texts)); break;
            }
        }

        private Action<WorldEvent>? HandlersOf(NoticeKind kind) => kind switch
        {
            NoticeKind.ContactBegin => ContactBegan,
            NoticeKind.ContactEnd => ContactEnded,
            NoticeKind.TriggerEnter => TriggerEntered,
            NoticeKind.TriggerExit => TriggerExited,
            NoticeKind.JointBreak => JointBroke,
            NoticeKind.OutOfBounds => OutOfBounds,
            NoticeKind.ControlEvent => ControlEvent,
            NoticeKind.EventConfirmed => EventConfirmed,
            NoticeKind.EventWithdrawn => EventWithdrawn,
            _ => null,
        };

        private BodyNotice BodyOf(in TumbleNotice notice) => new BodyNotice(notice.Body, _texts.Get(notice.Name));

        private void RaiseJoined(in TumbleNotice notice)
        {
            string world = TextOf(notice.Name);
            PendingRequest? join = Take(notice.Request);
            FailJoinsUpTo(notice.Request, "the client joined again");
            try
            {
                Joined?.Invoke(world);
            }
            finally
            {
                join?.Finish(notice);
            }
        }

        private void RaiseWorldEnded(in TumbleNotice notice)
        {
            string movedTo = TextOf(notice.Name);
            FailJoinsUpTo(notice.Request, movedTo == "" ? "the world ended" : $"the player was moved to {movedTo}");
            WorldEnded?.Invoke((NoticeKind)notice.Kind == NoticeKind.WorldReplaced, movedTo);
        }

        /// <summary>A join that is cut short gets no answer of its own.</summary>
        private void FailJoinsUpTo(uint id, string cause)
        {
            while (TakeAt(_pending.FindIndex(each => each.Answer == NoticeKind.Joined && each.Id <= id)) is { } join)
            {
                join.Fail(new RefusedException($"{cause} before all of the world had come"));
            }
        }

        private void RaiseResult(in TumbleNotice notice)
        {
            PendingRequest? request = Take(notice.Request);
            if (*notice.Text == 0) request?.Finish(notice);
            else if (request != null) request.Fail(new RefusedException(TextOf(notice.Text)));
            else Refused?.Invoke(_texts.Get(notice.Text));
        }

        // It has no lambda, since a posted command's result must make no garbage.
        private PendingRequest? Take(uint id)
        {
            int index = 0;
            while (index < _pending.Count && _pending[index].Id != id) ++index;
            return TakeAt(index);
        }

        private PendingRequest? TakeOldest(NoticeKind answer) =>
            TakeAt(_pending.FindIndex(request => request.Answer == answer));

        private PendingRequest? TakeAt(int index)
        {
            if (index < 0 || index >= _pending.Count) return null;
            PendingRequest request = _pending[index];
            _pending.RemoveAt(index);
            return request;
        }
    }
}

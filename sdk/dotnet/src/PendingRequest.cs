using System;
using System.Threading.Tasks;

namespace Tumble
{
    /// <summary>A request whose task is not finished.</summary>
    internal abstract class PendingRequest
    {
        protected PendingRequest(uint id, NoticeKind answer) => (Id, Answer) = (id, answer);

        public uint Id { get; }

        /// <summary>
        /// What answers it, unless it is refused. Result and Joined carry the id: the rest come in order.
        /// </summary>
        public NoticeKind Answer { get; }

        public abstract void Finish(in TumbleNotice notice);

        public abstract void Fail(Exception error);
    }

    internal delegate T AnswerReader<T>(in TumbleNotice notice);

    internal sealed class PendingRequest<T> : PendingRequest
    {
        // Continuations may run inline, so that code after an await stays on the thread that polls.
        private readonly TaskCompletionSource<T> _source = new TaskCompletionSource<T>();
        private readonly AnswerReader<T> _read;

        public PendingRequest(uint id, NoticeKind answer, AnswerReader<T> read) : base(id, answer) => _read = read;

        public Task<T> Task => _source.Task;

        public override void Finish(in TumbleNotice notice) => _source.SetResult(_read(notice));

        public override void Fail(Exception error) => _source.SetException(error);
    }
}

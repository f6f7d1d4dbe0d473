using System;
using System.Threading.Tasks;
using static Tumble.Native;

namespace Tumble
{
    /// <summary>
    /// A connection to a Tumble server. Nothing is sent or received, no event is raised and no task is finished except
    /// in <see cref="Poll"/>. Any thread may call it, and the calls take turns.
    /// </summary>
    public sealed unsafe partial class Client : IDisposable
    {
        private const double WaitSliceSeconds = 0.002;

        // Each use is under a lock on it. That also keeps it from being finalized while its text is being read.
        private readonly ClientHandle _handle;
        private readonly TextCache _texts = new TextCache();
        private readonly NativeTexts _arguments = new NativeTexts();
        private (CloseReason Reason, string Message)? _ending;

        private Client(ClientHandle handle, Axes axes) => (_handle, Axes) = (handle, axes);

        /// <summary>The axes of every vector and rotation that it gives and takes.</summary>
        public Axes Axes { get; }

        /// <summary>
        /// Starts connecting to "HOST", "HOST:PORT" or "[IPv6]:PORT", or with null to the token's servers. It blocks
        /// only to look up a name. Requests can be made at once. If the server refuses the client or cannot be reached,
        /// they fail with a <see cref="ClosedException"/>.
        /// </summary>
        public static Client Connect(string? address, ConnectOptions? options = null)
        {
            CheckVersion();
            options ??= new ConnectOptions();
            using var texts = new NativeTexts();
            TumbleOptions native = options.ToNative(texts);
            Check(tumble_connect(texts.Add(address, nameof(address)), &native, out ClientHandle handle));
            return new Client(handle, options.Axes);
        }

        /// <summary>
        /// Polls until the task is finished, and throws if it failed. It is for programs with no frame loop.
        /// </summary>
        public void Wait(Task task)
        {
            while (!task.IsCompleted && !IsClosed) Poll(WaitSliceSeconds);
            task.GetAwaiter().GetResult();
        }

        /// <inheritdoc cref="Wait(Task)"/>
        public T Wait<T>(Task<T> task)
        {
            Wait((Task)task);
            return task.Result;
        }

        /// <summary>Delivers what was sent, and says goodbye. Keep polling until the task is finished.</summary>
        public Task CloseAsync()
        {
            lock (_handle)
            {
                if (_ending != null) return Task.CompletedTask;
                Check(tumble_close(_handle));
                return Expect(0, NoticeKind.Closed, (in TumbleNotice _) => true);
            }
        }

        /// <summary>
        /// Says goodbye without waiting for that to arrive, and fails the tasks that are not finished.
        /// </summary>
        public void Dispose()
        {
            lock (_handle)
            {
                _handle.Dispose();
                End(CloseReason.Left, "the client was disposed");
            }
        }

        private bool IsClosed
        {
            get
            {
                lock (_handle) return _ending != null;
            }
        }

        private void End(CloseReason reason, string message)
        {
            _ending ??= (reason, message);
            PendingRequest[] pending = _pending.ToArray();
            _pending.Clear();
            foreach (PendingRequest request in pending)
            {
                if (request.Answer == NoticeKind.Closed) request.Finish(default);
                else request.Fail(ClosedError());
            }
        }

        private ClosedException ClosedError() =>
            new ClosedException(_ending?.Reason ?? CloseReason.Left, _ending?.Message ?? "the client is closing");
    }
}

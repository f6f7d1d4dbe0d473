using System;
using System.Globalization;
using System.Threading.Tasks;
using static Tumble.Native;

namespace Tumble
{
    // A task fails with a RefusedException or a ClosedException. A bad argument throws at once.
    public sealed unsafe partial class Client
    {
        private readonly JsonWriter _json = new JsonWriter();

        private delegate Status Sender(uint* request);

        /// <summary>
        /// Polling sends it for each tick until it is replaced, but Pressed and Jump for only one. It does nothing once
        /// the client is closing or closed.
        /// </summary>
        public void SetInput(InputState input)
        {
            TumbleInput native = input.ToNative(Axes);
            lock (_handle) CheckUnlessClosed(tumble_set_input(_handle, &native));
        }

        /// <summary>
        /// Runs a command or a query at the world's next tick. It is copied, so it can be used again.
        /// </summary>
        public Task<CommandResult> SendAsync(Command command)
        {
            GenericAxis? axis = (command as JointStateQuery)?.Axis;
            return Ask(
                request => SendCommand(command, request),
                NoticeKind.Result,
                (in TumbleNotice notice) => new CommandResult(notice, Axes, axis, IdOf));
        }

        /// <summary>
        /// Like SendAsync, but with no task and so no garbage. A refusal raises <see cref="Refused"/>. It does nothing
        /// once the client is closing or closed.
        /// </summary>
        public void Post(Command command)
        {
            lock (_handle) CheckUnlessClosed(SendCommand(command, null));
        }

        /// <summary>To the world's rules. The task fails with their reason if they refuse it.</summary>
        public Task SendMessageAsync(string topic, string? data = null) => Ask(request => tumble_send_message(
            _handle, _arguments.Add(topic, nameof(topic)), _arguments.Add(data, nameof(data)), request));

        /// <summary>
        /// The task is finished once every body that is in view has come. It fails with a RefusedException if the
        /// client is out of that world before then, through another join, a leave, a move or the world's end.
        /// </summary>
        public Task JoinAsync(string world = "main", JoinOptions? options = null)
        {
            if (world == null) throw new ArgumentNullException(nameof(world));
            return Ask(
                request =>
                {
                    TumbleJoin native = (options ?? new JoinOptions()).ToNative(Axes);
                    return tumble_join(_handle, _arguments.Add(world, nameof(world)), &native, request);
                },
                NoticeKind.Joined,
                (in TumbleNotice _) => true);
        }

        /// <summary>The world's bodies go, with no event for each.</summary>
        public Task LeaveAsync() => Ask(
            request => tumble_leave(_handle, request),
            NoticeKind.Result,
            (in TumbleNotice notice) =>
            {
                FailJoinsUpTo(notice.Request, "the client left");
                return true;
            });

        /// <summary>
        /// The view follows the body, or if that is 0 stays at the centre. A radius of 0 is the whole world.
        /// </summary>
        public Task SetViewAsync(double radius, Vec3 center = default, ulong body = 0) => Ask(request =>
        {
            Vec3 native = Axes.Vector(center);
            return tumble_set_view(_handle, radius, &native, body, request);
        });

        /// <summary>Of each world it gives only Name, Tick, Bodies, Players and Paused.</summary>
        public Task<WorldList> ListWorldsAsync() =>
            AskForJson(request => tumble_list_worlds(_handle, request), NoticeKind.Worlds, WorldList.Read);

        /// <summary>Creates an empty world. It does not join it.</summary>
        public Task CreateWorldAsync(string name, WorldSettings? settings = null) => Ask(request =>
        {
            fixed (byte* json = _json.Encode(settings ?? new WorldSettings(), Axes, nameof(settings)))
            {
                return tumble_create_world(_handle, _arguments.Add(name, nameof(name)), json, request);
            }
        });

        /// <summary>Creates a world from a scene. It does not join it.</summary>
        public Task CreateMatchAsync(MatchOptions match) => Ask(request =>
        {
            TumbleMatch native = match.ToNative(_arguments);
            return tumble_create_match(_handle, &native, request);
        });

        public Task<Statistics> GetStatisticsAsync() =>
            AskForJson(request => tumble_get_statistics(_handle, request), NoticeKind.Statistics, Statistics.Read);

        /// <summary>For admins.</summary>
        public Task<ClientList> ListClientsAsync() =>
            AskForJson(request => tumble_list_clients(_handle, request), NoticeKind.Clients, ClientList.Read);

        /// <summary>For admins.</summary>
        public Task KickAsync(ulong player, string? reason = null) =>
            Ask(request => tumble_kick(_handle, player, _arguments.Add(reason, nameof(reason)), request));

        /// <summary>For admins: pauses, steps, resets or deletes a world.</summary>
        public Task ControlWorldAsync(ControlWorld control) => Ask(request =>
        {
            fixed (byte* json = _json.Encode(control, Axes, nameof(control)))
            {
                return tumble_control_world(_handle, json, request);
            }
        });

        private static void CheckUnlessClosed(Status status)
        {
            if (status != Status.Closed) Check(status);
        }

        private Status SendCommand(Command command, uint* request)
        {
            if (Axes == Axes.Unity)
            {
                if (command is SetMotorCommand { Axis: null } motor) RefuseGenericJoint(motor.Joint);
                if (command is JointStateQuery { Axis: null } query) RefuseGenericJoint(query.Joint);
            }
            fixed (byte* json = _json.Encode(command, Axes, nameof(command)))
            {
                return tumble_command(_handle, json, request);
            }
        }

        /// <summary>Which axis the server would choose is not known here, and the sign depends on it.</summary>
        private void RefuseGenericJoint(Reference reference)
        {
            foreach (ref readonly TumbleJoint joint in FetchJoints())
            {
                if ((JointKind)joint.Kind != JointKind.Generic) continue;
                if (joint.Id != reference.Id && _texts.Get(joint.Name) != reference.Name) continue;
                throw new ArgumentException("axis: must be given for a generic joint in Unity's axes");
            }
        }

        /// <summary>A body that has no name, or is out of view, is called "#" and its id.</summary>
        private ulong IdOf(string name)
        {
            if (name.StartsWith('#')) return ulong.Parse(name.Substring(1), CultureInfo.InvariantCulture);
            return TryGetBody(name, out Body body) ? body.Id : 0;
        }

        private Task Ask(Sender send) => Ask(send, NoticeKind.Result, (in TumbleNotice _) => true);

        private Task<T> AskForJson<T>(Sender send, NoticeKind answer, Func<JsonValue, Axes, T> read) =>
            Ask(send, answer, (in TumbleNotice notice) => read(JsonValue.Parse(notice.Json), Axes));

        private Task<T> Ask<T>(Sender send, NoticeKind answer, AnswerReader<T> read)
        {
            lock (_handle)
            {
                uint id;
                Status status;
                using (_arguments) status = send(&id);
                if (status == Status.Closed) return Task.FromException<T>(ClosedError());
                Check(status);
                return Expect(id, answer, read);
            }
        }

        private Task<T> Expect<T>(uint id, NoticeKind answer, AnswerReader<T> read)
        {
            var request = new PendingRequest<T>(id, answer, read);
            _pending.Add(request);
            return request.Task;
        }
    }
}

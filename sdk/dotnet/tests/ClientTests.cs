using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using static Tumble.Tests.Check;

namespace Tumble.Tests
{
    internal static class ClientTests
    {
        private const string Awkward = "\"q\" \\u0041 {é} 🎲\n\t";

        public static void JoiningGivesTheBodiesAndTheWorld()
        {
            using var server = new Server();
            using Client client = server.Play(new ConnectOptions { Tcp = true });
            var bodies = new List<Body>();
            client.GetBodies(bodies);
            Equal(
                string.Join(" ", bodies.Select(body => $"{body.Name}:{body.Tag}:{body.Trigger}")),
                "floor:ground:False gate::True");
            Equal(bodies[0].Motion, BodyMotion.Static);
            Equal(
                (client.Session.State, client.Session.Role, client.Session.World),
                (ConnectionState.Connected, Role.Player, "main"));
            Equal(client.GetWorld()!.Settings.Gravity, new Vec3(0, -9.81, 0));
            Equal(((PlaneShape)client.GetShape(bodies[0].Id)!).Normal, new Vec3(0, 1, 0));

            Throws<RefusedException>(() => client.Wait(client.JoinAsync("nowhere")), "nowhere");
            client.Wait(client.LeaveAsync());
            client.GetBodies(bodies);
            Equal((bodies.Count, client.GetWorld(), client.GetShape(1)), (0, null, null));
        }

        public static void JoinedComesAfterTheBodiesAndBeforeTheTaskIsFinished()
        {
            using var server = new Server();
            using Client client = Client.Connect(server.Address);
            var story = new List<string>();
            Task join = client.JoinAsync();
            client.BodySpawned += body => story.Add(body.Name);
            client.Joined += world => story.Add($"{world}:{join.IsCompleted}");
            client.Wait(join);
            Equal(string.Join(" ", story), "floor gate main:False");
        }

        public static void AJoinThatIsCutShortFails()
        {
            using var server = new Server();
            using Client client = server.Admin();
            client.Wait(client.CreateWorldAsync("side"));
            client.Wait(client.JoinAsync());
            client.Wait(client.SendMessageAsync("hills"));
            void CutShort(Func<Task> cut, string cause)
            {
                Task slow = client.JoinAsync("main", new JoinOptions { Budget = 4000 });
                client.Wait(cut());
                Throws<RefusedException>(() => client.Wait(slow), cause);
            }
            CutShort(() => client.JoinAsync("main"), "joined again");
            CutShort(client.LeaveAsync, "left");
            CutShort(() => client.SendMessageAsync("move", "side"), "moved to side");
            client.PollUntil(() => client.Session.Joined && client.Session.World == "side");

            // A join that is refused cuts nothing short.
            Task join = client.JoinAsync("main");
            Throws<RefusedException>(() => client.Wait(client.JoinAsync("nowhere")), "nowhere");
            client.Wait(join);

            var delete = new ControlWorld { Name = "main", Action = WorldAction.Delete };
            CutShort(() => client.ControlWorldAsync(delete), "world ended");
        }

        public static void TextStaysAsItIs()
        {
            using var server = new Server();
            using Client client = server.Play();
            string? echoed = null, value = null;
            client.MessageReceived += (topic, data) => echoed = topic == "echo" ? data : echoed;
            client.ValueChanged += (key, text) => value = key == "last" ? text : value;
            client.Wait(client.SendMessageAsync("echo", Awkward));
            client.PollUntil(() => echoed != null && value != null);
            Equal((echoed, value, client.GetValue("last"), client.GetValue("none")), (Awkward, Awkward, Awkward, null));

            BodyDef ball = Samples.Ball(new Vec3(0, 9, 0), "a \"b\" \\ é");
            ball.Data = Awkward;
            ulong id = client.Spawn(ball);
            Equal((client.See(id).Data, client.See(ball.Name).Id), (Awkward, id));
            Equal(client.Run(new OverlapQuery(new SphereShape(1)) { Position = ball.Position }).Bodies.Single(), id);
        }

        public static void ABodysLifeRaisesEvents()
        {
            using var server = new Server();
            using Client client = server.Play();
            var story = new List<string>();
            WorldEvent contact = default;
            client.BodySpawned += body => story.Add($"spawned {body.Name}");
            client.BodyChanged += (body, change) => story.Add($"{change} {body.Name}");
            client.BodyDespawned += body => story.Add($"despawned {body.Name}");
            client.ContactBegan += e => contact = e;
            BodyDef ball = Samples.Ball(new Vec3(3, 1, 2), "ball");
            ball.GravityScale = 1;
            ulong id = client.Spawn(ball), floor = client.See("floor").Id;

            client.PollUntil(() => contact.Tick > 0);
            Equal((contact.Body, contact.Other, contact.Status), (floor, id, EventStatus.Unpredicted));
            Near(contact.Point, new Vec3(3, 0, 2), 0.05);
            Near(contact.Speed, Math.Sqrt(2 * 9.81 * 0.5), 9.81 / 60);
            Equal(client.Run(new ContactsQuery(id)).Contacts[0].Body, floor);
            client.Run(new SetTagCommand("ball") { Tag = "red" });
            client.PollUntil(() => client.See(id).Tag == "red");
            client.Run(new DespawnCommand(client.See(id)));
            client.PollUntil(() => story.Count == 3);
            Equal(string.Join(", ", story), "spawned ball, Label ball, despawned ball");
        }

        public static void BreakingLeavingTheWorldAndDebugLinesRaiseEvents()
        {
            using var server = new Server();
            using Client client = server.Admin(Axes.Unity);
            client.Wait(client.JoinAsync("main", new JoinOptions { DebugLines = true }));
            WorldEvent? broke = null, lost = null;
            DebugLines? drawn = null;
            client.JointBroke += e => broke = e;
            client.OutOfBounds += e => lost = e;
            client.DebugLinesDrawn += lines => drawn = lines;

            ulong ball = client.Spawn(Samples.Ball(new Vec3(0, 5, 9)));
            var weld = new JointDef(ball, new FixedJointType(new Vec3(0, 5, 9))) { BreakForce = 10 };
            ulong joint = client.Run(new AddJointCommand(weld)).Joint;
            client.Post(new ForceCommand(ball, new Vec3(20, 0, 0)) { Ticks = 5 });
            client.PollUntil(() => broke != null);
            Equal((broke!.Value.Joint, broke.Value.Body), (joint, ball));
            Near(broke.Value.Point, new Vec3(0, 5, 9), 0.01);

            // The world ends 1,000 km from the origin.
            client.Run(new SetCommand(ball) { Position = new Vec3(0, 999_999, 0), Velocity = new Vec3(0, 50, 0) });
            client.Wait(client.SendMessageAsync("draw"));
            client.PollUntil(() => lost != null && drawn != null);
            Equal((lost!.Value.Body, drawn!.Lines.Single().To), (ball, new Vec3(1, 2, -3)));
        }

        public static void MistakesAreNamed()
        {
            using var server = new Server();
            using Client client = server.Play();
            Throws<RefusedException>(() => client.Run(new DespawnCommand("ghost")), "ghost");
            Throws<RefusedException>(() => client.Wait(client.SendMessageAsync("shout")), "only echo");
            Throws<TumbleException>(() => client.Wait(client.ListClientsAsync()), "admin");
            string? refusal = null;
            client.Refused += reason => refusal = reason;
            client.Post(new SpawnCommand(new BodyDef(new SphereShape(-1))));
            client.PollUntil(() => refusal?.Contains("radius") == true);

            var endless = new CompoundShape(new());
            endless.Children.Add(new CompoundChild(endless));
            Throws<ArgumentException>(() => client.Post(new OverlapQuery(endless)), "nested");
            Throws<ArgumentException>(
                () => client.Post(new TorqueCommand(1, new Vec3(0, double.NaN, 0))), "torque: must be finite");
            Throws<ArgumentException>(
                () => client.Post(new SpawnCommand(new BodyDef(null!))), "shape: must not be null");
            Throws<ArgumentException>(() => client.SendMessageAsync("echo", "a\0b"), "zero character");
            Throws<ArgumentException>(() => client.SetInput(new InputState { Jump = double.NaN }), "input.jump");
            Throws<ArgumentException>(
                () => Client.Connect(server.Address, new ConnectOptions { Token = "x" }), "token");
            Equal(client.Run(new RayCastQuery(new Vec3(0, 1, 0), new Vec3(0, -1, 0))).Hit?.T, 0.5);
        }

        public static void AnAdminRunsTheServer()
        {
            using var server = new Server();
            using Client admin = server.Admin(), player = server.Play(new ConnectOptions { Name = "Ada" });
            admin.Wait(admin.CreateMatchAsync(new MatchOptions { Name = "match", Scene = "dash" }));
            True(
                admin.Wait(admin.ListWorldsAsync()).Worlds.Exists(world => world.Name == "match" && world.Bodies == 1));
            True(admin.Wait(admin.GetStatisticsAsync()).Uptime > 0);
            ClientInfo ada = admin.Wait(admin.ListClientsAsync()).Clients.Single(client => client.Name == "Ada");
            Equal((ada.Player, ada.Role, ada.World), (player.Session.Player, Role.Player, "main"));

            bool ended = false;
            admin.WorldEnded += (replaced, movedTo) => ended = !replaced && movedTo == "";
            admin.Wait(admin.JoinAsync("match"));
            admin.Wait(admin.ControlWorldAsync(new ControlWorld { Name = "match", Action = WorldAction.Delete }));
            admin.PollUntil(() => ended);

            CloseReason? reason = null;
            player.Closed += (why, message) => reason = why;
            admin.Wait(admin.KickAsync(ada.Player, "time for bed"));
            player.PollUntil(() => reason != null);
            Equal(reason, CloseReason.Kicked);
            player.SetInput(default);
            var closed = Throws<ClosedException>(() => player.Wait(player.LeaveAsync()), "time for bed");
            Equal(closed.Reason, CloseReason.Kicked);
        }

        public static void CodeAfterAnAwaitRunsInPoll()
        {
            using var server = new Server();
            using Client client = Client.Connect(server.Address);
            async Task<int> Play()
            {
                await client.JoinAsync();
                await client.SendAsync(new SpawnCommand(Samples.Ball(new Vec3(0, 5, 0))));
                Throws<InvalidOperationException>(() => client.Poll(), "must not poll");
                await client.CloseAsync();
                return Environment.CurrentManagedThreadId;
            }
            Equal(client.Wait(Play()), Environment.CurrentManagedThreadId);
            Equal(client.Session.State, ConnectionState.Closed);
        }

        public static void AHandlerThatThrowsLosesNoOtherEvent()
        {
            using var server = new Server();
            using Client client = Client.Connect(server.Address);
            var names = new List<string>();
            client.BodySpawned += body =>
            {
                names.Add(body.Name);
                if (names.Count == 1) throw new TimeZoneNotFoundException("the game's own bug");
            };
            Task join = client.JoinAsync();
            Throws<TimeZoneNotFoundException>(() => client.Wait(join), "own bug");
            client.Wait(join);
            Equal(string.Join(" ", names), "floor gate");
        }

        public static void DisposingInAHandlerFailsWhatIsPending()
        {
            using var server = new Server();
            Client client = Client.Connect(server.Address);
            client.BodySpawned += body => client.Dispose();
            Task join = client.JoinAsync();
            Throws<ClosedException>(() => client.Wait(join), "disposed");
            Throws<ObjectDisposedException>(() => client.Poll(), "");
            client.Dispose();
        }

        public static void OtherThreadsMaySendWhileOnePolls()
        {
            using var server = new Server();
            using Client client = server.Play();
            Task<CommandResult[]> spawns = Task.WhenAll(Enumerable.Range(0, 40).Select(
                i => Task.Run(() => client.SendAsync(new SpawnCommand(Samples.Ball(new Vec3(2 * i, 5, 0)))))));
            Equal(client.Wait(spawns).Select(result => result.Body).Distinct().Count(), 40);
        }

        public static unsafe void TheTextCacheForgetsWhatIsNoLongerRead()
        {
            var cache = new TextCache();
            string Get(string text)
            {
                fixed (byte* bytes = Encoding.UTF8.GetBytes(text + '\0')) return cache.Get(bytes);
            }
            string kept = Get("kept");
            for (int i = 0; i < 20000; ++i, cache.CountPoll())
            {
                Equal(Get($"score {i}"), $"score {i}");
                True(ReferenceEquals(Get("kept"), kept) && cache.Count <= 2048);
            }
        }
    }
}

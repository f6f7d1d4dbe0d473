// A game in Unity's axes, and its back end. It takes the address of a server of scene.json, and that server's key file.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Tumble;

string token = new TokenMinter(File.ReadAllText(args[1])).Mint(new TokenRequest(args[0]) { Name = "Ada" });
using var client = Client.Connect(null, new ConnectOptions { Token = token, Axes = Axes.Unity, Timeout = 60 });
var story = new List<string>();
var events = new List<WorldEvent>();
client.Joined += world => story.Add($"joined {world}");
client.BodySpawned += body => story.Add($"spawned {body.Name}");
client.BodyChanged += (body, change) => story.Add($"{change} {body.Name}");
client.BodyDespawned += body => story.Add($"despawned {body.Name}");
client.MessageReceived += (topic, data) => story.Add($"{topic} {data}");
client.ValueChanged += (key, value) => story.Add($"{key}={value}");
client.Refused += reason => story.Add("refused");
client.Closed += (reason, message) => story.Add($"closed {reason}");
client.ContactBegan += events.Add;
client.TriggerEntered += events.Add;
client.ControlEvent += events.Add;

Join();
Walk();
DropACrate();
Talk();
Leave();

void Join()
{
    client.Wait(client.JoinAsync("main", new JoinOptions { Predict = true }));
    Check(story.Contains("spawned gate") && story.Contains("joined main"), "joining is told");
    Check(client.Session is { Joined: true, World: "main", Role: Role.Player }, "the session is a player's");
    Check(client.GetValue("phase") == "play" && client.GetValue("none") == null, "values are read");
    Check(Find("floor") is { Tag: "ground", Motion: BodyMotion.Static }, "the floor is static");
    Check(Find("gate").Trigger && Near(Find("gate").Position.Z, 3), "Z is reversed");
    Check(client.GetShape(Find("gate").Id) is BoxShape box && Near(box.HalfExtents.X, 3), "the gate is a box");
    Check(client.Wait(client.ListWorldsAsync()).Worlds.Single().Name == "main", "worlds are listed");
}

void Walk()
{
    client.SetInput(new InputState());
    Until(() => client.TryGetBody("Ada", out Body body) && body.Predicted && body.Grounded, "the player is predicted");
    Body me = Find("Ada");
    Check(me.Character && me.Owner == client.Session.Player, "the player owns a character");
    Until(() => client.Session.Driven == me.Id, "and drives it");

    client.SetInput(new InputState { Move = new Vec3(0, 0, 4) });
    WorldEvent entered = Await(EventKind.TriggerEnter, me.Id);
    Check(entered.Body == Find("gate").Id && Find("Ada").Position.Z > 1, "it walks into the gate");
    client.SetInput(new InputState { Jump = 4 });
    Check(Await(EventKind.ControlEvent, me.Id).Name == "jump", "it jumps");
}

void DropACrate()
{
    var def = new BodyDef(new BoxShape(new Vec3(0.5, 0.5, 0.5))) { Name = "crate", Position = new Vec3(20, 2, 0) };
    ulong crate = Run(new SpawnCommand(def)).Body;
    // A fall of 1.5 m ends at 5.4 m/s.
    Check(Await(EventKind.ContactBegin, crate).Speed is > 4 and < 7, "the crate lands");
    Until(() => Near(Find(crate).Position.Y, 0.5) && Find(crate).Velocity.Length < 0.1, "and comes to rest");

    CommandResult ray = Run(new RayCastQuery(new Vec3(20, 5, 0), new Vec3(20, -5, 0)));
    Check(ray.Hit is Hit hit && hit.Body == crate && Near(hit.Point.Y, 1) && Near(hit.Normal.Y, 1), "a ray hits it");

    var hinge = new HingeJointType(new Vec3(20, 0.5, 0), new Vec3(0, 1, 0));
    ulong joint = Run(new AddJointCommand(new JointDef("crate", hinge))).Joint;
    var joints = new List<JointInfo>();
    Until(() => { client.GetJoints(joints); return joints.Count == 1; }, "a joint comes");
    Check(joints[0].Id == joint && joints[0].Kind == JointKind.Hinge && joints[0].A == crate, "it is the hinge");

    client.Post(new SetTagCommand(crate) { Tag = "red" });
    Until(() => story.Contains("Label crate") && Find(crate).Tag == "red", "the tag changes");
    client.Post(new DespawnCommand(crate));
    Until(() => story.Contains("despawned crate"), "the crate goes");
}

void Talk()
{
    client.Wait(client.SendMessageAsync("say", "héllo"));
    Until(() => story.Contains("heard Ada: héllo") && story.Contains("said=héllo"), "the rules answer");
    Check(ErrorOf(client.SendMessageAsync("shout")) is RefusedException, "the rules refuse");
    Check(ErrorOf(client.JoinAsync("nowhere")) is RefusedException, "a join is refused");
    client.Post(new DespawnCommand("nobody"));
    Until(() => story.Contains("refused"), "a posted command is refused");
}

void Leave()
{
    client.Wait(client.LeaveAsync());
    var bodies = new List<Body>();
    client.GetBodies(bodies);
    Check(bodies.Count == 0, "leaving removes the bodies");
    client.Wait(client.CloseAsync());
    Check(story.Last() == "closed Left", "closing is told last");
    Check(ErrorOf(client.JoinAsync()) is ClosedException { Reason: CloseReason.Left }, "a late request fails");
}

CommandResult Run(Command command) => client.Wait(client.SendAsync(command));

Body Find(Reference reference) => client.TryGetBody(reference, out Body body) ? body : default;

WorldEvent Await(EventKind kind, ulong body)
{
    bool Matches(WorldEvent e) => e.Kind == kind && (e.Body == body || e.Other == body);
    Until(() => events.Exists(Matches), $"{kind} comes");
    return events.Find(Matches);
}

Exception? ErrorOf(Task task)
{
    Until(() => task.IsCompleted, "a request is answered");
    return task.Exception?.InnerException;
}

void Until(Func<bool> condition, string what)
{
    var watch = Stopwatch.StartNew();
    for (; !condition(); client.Poll(0.01)) Check(watch.Elapsed.TotalSeconds < 60, what);
}

static bool Near(double actual, double expected) => Math.Abs(actual - expected) < 0.1;

static void Check(bool holds, string what)
{
    if (!holds) throw new InvalidOperationException($"it is not true that {what}");
}

using System;
using System.Collections.Generic;
using static Tumble.Tests.Check;

namespace Tumble.Tests
{
    internal static class PredictionTests
    {
        public static void ACharacterWalksAheadOfTheServerAndItsEventsAreConfirmed()
        {
            using var server = new Server();
            using Client client = server.Play(Far(Axes.Tumble), predict: true);
            List<WorldEvent> told = new(), confirmed = new();
            client.ControlEvent += told.Add;
            client.TriggerEntered += told.Add;
            client.TriggerExited += told.Add;
            client.EventConfirmed += confirmed.Add;
            ulong me = Drive(client, Samples.Walker());
            client.PollUntil(() => client.See(me).Grounded);
            Equal(client.See(me).Ground, client.See("floor").Id);

            client.SetInput(new InputState { Move = new Vec3(0, 0, -4), Jump = 3 });
            client.PollUntil(() => confirmed.Count == 3);
            Equal(string.Join(" ", told.ConvertAll(e => e.Kind)), "ControlEvent TriggerEnter TriggerExit");
            for (int i = 0; i < 3; ++i)
            {
                Equal((told[i].Status, confirmed[i].Status), (EventStatus.Predicted, EventStatus.Confirmed));
                Equal((confirmed[i].Id, confirmed[i].Kind), (told[i].Id, told[i].Kind));
            }
            Equal((told[0].Name, told[0].Body), ("jump", me));
            Equal((told[1].Body, told[1].Other), (client.See("gate").Id, me));
            Near(client.See(me).Velocity, new Vec3(0, 0, -4), 0.01);
            True(client.Session.InputTick > client.Session.ServerTick);
            Equal(client.Session.PredictionProblem, "");
        }

        public static void ACarDrivesAndTurnsRight() => DriveACar(Axes.Tumble, forward: -1);

        public static void ACarDrivesAndTurnsRightInUnitysAxes() => DriveACar(Axes.Unity, forward: 1);

        public static void AControlScriptsEventsAndMemoryArePredicted()
        {
            using var server = new Server("dash");
            using Client client = server.Play(Far(Axes.Tumble), predict: true);
            WorldEvent? dash = null;
            client.ControlEvent += e => dash = e;
            Drive(client, Samples.Walker());
            Equal(client.GetMemory("dashes"), null);

            client.SetInput(new InputState { Pressed = 1 });
            client.PollUntil(() => dash != null);
            Equal((dash!.Value.Name, dash.Value.Data, dash.Value.Status), ("dash", "whoosh", EventStatus.Predicted));
            var memory = new List<MemoryEntry>();
            client.GetMemory(memory);
            Equal((memory.Count, memory[0].Key, memory[0].Kind), (1, "dashes", MemoryKind.Integer));
            Equal(client.GetMemory("dashes"), 1);
        }

        public static void AFrameMakesNoGarbage()
        {
            using var server = new Server();
            using Client client = server.Play(new ConnectOptions { Axes = Axes.Unity }, predict: true);
            ulong car = Drive(client, Samples.Car(forward: 1));
            // More bodies than the client's first buffer holds, and a ball that bounces.
            for (int i = 0; i < 70; ++i)
            {
                client.Post(new SpawnCommand(Samples.Ball(new Vec3(50, 5, 2 * i), $"bäll {i}")));
            }
            BodyDef bouncer = Samples.Ball(new Vec3(-50, 0.6, 0));
            (bouncer.GravityScale, bouncer.Restitution) = (1, 1);
            var push = new ForceCommand(client.Spawn(bouncer), new Vec3(0.125, 0, 1e-3));
            client.Run(
                new AddJointCommand(new JointDef("bäll 0", new BallJointType(new Vec3(50, 6, 0))) { Name = "hook" }));

            int events = 0;
            client.ContactBegan += e => ++events;
            client.Refused += reason => True(false, reason);
            (List<Body> bodies, List<WheelState> wheels, List<JointInfo> joints) = (new(), new(), new());
            (List<MemoryEntry> memory, List<string> keys) = (new(), new());
            void Frame()
            {
                client.SetInput(new InputState { Move = new Vec3(1, 0, 0.3) });
                client.Post(push);
                client.Poll(1.0 / 60);
                client.GetBodies(bodies);
                client.GetWheels(client.Session.Driven, wheels);
                client.GetJoints(joints);
                client.GetMemory(memory);
                client.GetKeys(keys);
                True(client.TryGetBody("bäll 7", out _) && !client.TryGetBody("nobody", out _));
                True(client.TryGetVehicle(car, out _) && client.GetValue("phase") == "warm-up");
            }
            long Measure()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                events = 0;
                for (int frame = 0; frame < 60 || (events < 2 && frame < 3600); ++frame) Frame();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }

            True(Measure() > 0, "the first frames make the buffers and the names, so the counter is not working");
            Equal(Measure(), 0);
            True(events >= 2);
            Equal((bodies.Count, wheels.Count, joints.Count, keys.Count), (74, 4, 1, 1));
        }

        private static ConnectOptions Far(Axes axes) => new ConnectOptions { Axes = axes, SimulatedRoundTrip = 0.2 };

        private static ulong Drive(Client client, BodyDef body)
        {
            ulong id = client.Spawn(body);
            client.SetInput(default);
            client.PollUntil(
                () => client.Session.Predicting && client.Session.Driven == id && client.See(id).Predicted);
            return id;
        }

        private static void DriveACar(Axes axes, int forward)
        {
            using var server = new Server();
            using Client client = server.Play(Far(axes), predict: true);
            WorldEvent? gate = null;
            client.TriggerEntered += e => gate ??= e;
            ulong car = Drive(client, Samples.Car(forward));

            client.SetInput(new InputState { Move = new Vec3(0, 0, forward) });
            client.PollUntil(() => gate != null);
            Equal((gate!.Value.Other, gate.Value.Status), (car, EventStatus.Predicted));
            Near(client.See("gate").Position, new Vec3(0, 1, 5 * forward), 0.01);
            True(client.TryGetVehicle(car, out VehicleState vehicle));
            Equal(vehicle.Forward, new Vec3(0, 0, forward));

            client.SetInput(new InputState { Move = new Vec3(0.5, 0, 0.3 * forward) });
            client.PollUntil(() => (client.See(car).Rotation * vehicle.Forward).X > 0.3);
            Body body = client.See(car);
            // Seen from above, a right turn is negative in right-handed axes and positive in left-handed ones.
            True(body.Predicted && body.Velocity.X > 0 && body.AngularVelocity.Y * forward > 0);
            var wheels = new List<WheelState>();
            client.GetWheels(car, wheels);
            True(wheels.TrueForAll(wheel => wheel.Grounded && wheel.Spin > 0) && wheels[0].Steer < 0);
            Near(wheels[0].Position.Z, 1.3 * forward, 1e-6);
            Near(client.GetTraits(car)!.Vehicle!.Wheels[0].Position, new Vec3(-0.8, -0.3, 1.3 * forward), 1e-6);
        }
    }
}

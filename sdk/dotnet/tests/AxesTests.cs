using System;
using System.Collections.Generic;
using System.Linq;
using static Tumble.Tests.Check;

namespace Tumble.Tests
{
    /// <summary>
    /// Mechanics is the same in a mirror. So each test gives the same numbers in both axes, and expects the same.
    /// </summary>
    internal static class AxesTests
    {
        private static readonly Vec3 Slant = new Vec3(2, 3, 6) * (1.0 / 7);

        public static void UnitysAxesAreTheServersWithZReversed()
        {
            using var server = new Server();
            using Client unity = server.Play(new ConnectOptions { Axes = Axes.Unity }), plain = server.Play();
            BodyDef ball = Samples.Ball(new Vec3(1, 2, 3));
            // A quarter turn about Y, which in Unity takes forward to the right.
            ball.Rotation = new Quat(0, 0.70710678, 0, 0.70710678);
            Body seen = plain.See(unity.Spawn(ball));
            Near(seen.Position, new Vec3(1, 2, -3), 0.01);
            Near(seen.Rotation * new Vec3(0, 0, -1), new Vec3(1, 0, 0), 0.01);

            string? heard = null;
            unity.MessageReceived += (topic, data) => heard = topic == "input" ? data : heard;
            unity.SetInput(new InputState { Pressed = 2, Held = 5, Aim = new Vec3(0, 0, 1), Axis3 = -1 });
            unity.PollUntil(() => heard != null);
            Equal(heard, "2 5 -1.0 -1.0");
        }

        public static void PushesTurnABodyAsMechanicsSays() => InBothAxes(client =>
        {
            // A ball of 2 kg and 0.5 m has a moment of inertia of 0.2.
            ulong struck = client.Spawn(Samples.Ball(new Vec3(0, 0, 10)));
            ulong twisted = client.Spawn(Samples.Ball(new Vec3(10, 0, 0)));
            client.Run(new ImpulseCommand(struck, new Vec3(0.2, 0, 0.4)) { Point = new Vec3(0, 0.5, 10) });
            client.Run(new TorqueCommand(twisted, Slant * 12));
            Pass(client, 30);
            Near(client.See(struck).Velocity, new Vec3(0.1, 0, 0.2), 1e-3);
            Near(client.See(struck).AngularVelocity, new Vec3(1, 0, -0.5), 1e-3);
            Near(client.See(twisted).AngularVelocity, Slant, 1e-3);
            // However far it has turned, its axis stays where it was.
            Quat turn = client.See(twisted).Rotation;
            True(turn != Quat.Identity);
            Near(turn * Slant, Slant, 1e-3);
        });

        public static void JointsKeepTheSignsOfTheirAnglesAndTravels() => InBothAxes(client =>
        {
            ulong Join(string name, int x, Func<Vec3, JointType> type)
            {
                ulong body = client.Spawn(Samples.Ball(new Vec3(x, 0, 7)));
                client.Run(new AddJointCommand(new JointDef(body, type(new Vec3(x, 0, 7))) { Name = name }));
                return body;
            }
            var motor = new Motor(1000) { Speed = 1 };
            var limited = new JointAxis { Motor = motor, Limits = new Limits(-0.1, 0.3) };
            ulong wheel = Join("hinge", 0, at => new HingeJointType(at, Slant) { Motor = motor });
            ulong piston = Join("slider", 5, at => new SliderJointType(at, Slant) { Motor = motor });
            ulong drawer = Join("drawer", 10, at => new GenericJointType(at) { Linear = { Z = limited } });
            ulong lid =
                Join("lid", 15, at => new GenericJointType(at) { Angular = { X = new JointAxis { Motor = motor } } });
            client.Run(new SetMotorCommand("lid") { Axis = GenericAxis.AngularX, Speed = 0.25 });
            Pass(client, 60);

            Near(client.See(wheel).AngularVelocity, Slant, 0.01);
            Near(client.See(piston).Velocity, Slant, 0.01);
            Near(client.See(drawer).Position.Z, 7.3, 0.01);
            Near(client.See(lid).AngularVelocity, new Vec3(0.25, 0, 0), 0.01);
            Near(client.Run(new JointStateQuery("hinge")).Speed, 1, 0.01);
            Near(client.Run(new JointStateQuery("drawer") { Axis = GenericAxis.LinearZ }).Position, 0.3, 0.01);
            Near(client.Run(new JointStateQuery("lid") { Axis = GenericAxis.AngularX }).Speed, 0.25, 0.01);
            var joints = new List<JointInfo>();
            client.GetJoints(joints);
            Near(joints[0].AxisB, Slant, 1e-6);
            Near(joints[1].AxisB, Slant, 1e-6);
            Near(joints[1].AnchorB, new Vec3(5, 0, 7), 1e-6);
            if (client.Axes == Axes.Unity)
            {
                Throws<ArgumentException>(() => client.SendAsync(new JointStateQuery("lid")), "axis");
            }
        });

        public static void ShapesWaterAndQueriesComeBackAsTheyWereGiven() => InBothAxes(client =>
        {
            var ramp = new MeshShape
            {
                Vertices = { new Vec3(0, 0, 0), new Vec3(0, 4, 4), new Vec3(4, 0, 0) },
                Triangles = { new Triangle(0, 1, 2) },
            };
            var child = new CompoundChild(new BoxShape(new Vec3(1, 0.5, 2))) { Position = new Vec3(0, 0, 1) };
            ulong mesh = client.Spawn(new BodyDef(ramp));
            ulong box = client.Spawn(new BodyDef(new CompoundShape(new() { child }))
            {
                Name = "box",
                Motion = BodyMotion.Static,
                Position = new Vec3(1, -5, 0),
            });
            client.Run(new AddFieldCommand(new WaterField(new Vec3(20, 0, 1), new Vec3(30, 5, 9)) { Flow = Slant }));
            Pass(client, 1);

            CommandResult ray = client.Run(new RayCastQuery(new Vec3(1, 10, 2), new Vec3(1, -10, 2)) { All = true });
            Near(ray.Hit!.Value.Point, new Vec3(1, 2, 2), 1e-4);
            Near(ray.Hit.Value.Normal, new Vec3(0, 0.7071, -0.7071), 1e-3);
            True(ray.Hits.Select(hit => hit.Body).SequenceEqual(new[] { mesh, box }));
            Near(ray.Hits[1].Point, new Vec3(1, -4.5, 2), 1e-4);
            Equal(client.Run(new RayCastQuery(new Vec3(1, 10, -2), new Vec3(1, -10, -2))).Hit, null);

            var seen = (MeshShape)client.GetShape(mesh)!;
            True(seen.Vertices.SequenceEqual(ramp.Vertices) && seen.Triangles.SequenceEqual(ramp.Triangles));
            CompoundChild part = ((CompoundShape)client.GetShape(box)!).Children.Single();
            Equal((part.Position, ((BoxShape)part.Shape).HalfExtents), (new Vec3(0, 0, 1), new Vec3(1, 0.5, 2)));
            client.PollUntil(() => client.GetWater().Count == 1);
            WaterField water = client.GetWater()[0];
            Equal((water.Min, water.Max, water.Flow), (new Vec3(20, 0, 1), new Vec3(30, 5, 9), Slant));
        });

        private static void InBothAxes(Action<Client> test)
        {
            foreach (Axes axes in new[] { Axes.Tumble, Axes.Unity })
            {
                using var server = new Server();
                using Client client = server.Admin(axes);
                client.Wait(client.CreateWorldAsync("lab", new WorldSettings { Sleep = false }));
                client.Wait(client.JoinAsync("lab", new JoinOptions { Plain = true, Velocities = true }));
                test(client);
            }
        }

        private static void Pass(Client client, uint ticks)
        {
            ulong end = client.Run(new SetValueCommand("nothing")).Tick + ticks;
            client.PollUntil(() => client.Session.DrawTick >= end);
        }
    }
}

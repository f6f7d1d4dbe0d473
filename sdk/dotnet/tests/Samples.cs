namespace Tumble.Tests
{
    internal static class Samples
    {
        public static BodyDef Ball(Vec3 position, string name = "") =>
            new BodyDef(new SphereShape(0.5)) { Name = name, Mass = 2, Position = position, GravityScale = 0 };

        public static BodyDef Walker() =>
            new BodyDef(new CapsuleShape(new Vec3(0, 0.4, 0), new Vec3(0, 1.4, 0), 0.4))
            {
                Character = new Character(),
            };

        /// <summary>
        /// A tonne whose first two wheels steer. <paramref name="forward"/> is the sign of Z ahead of it.
        /// </summary>
        public static BodyDef Car(int forward)
        {
            var vehicle = new Vehicle(new());
            foreach ((double x, double z) in new[] { (-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3) })
            {
                var wheel = new Wheel(new Vec3(x, -0.3, z * forward), 0.35) { MaxBrake = 1500 };
                (wheel.MaxSteer, wheel.MaxTorque) = z > 0 ? (0.5, 0) : (0.0, 800);
                vehicle.Wheels.Add(wheel);
            }
            var shape = new BoxShape(new Vec3(0.7, 0.25, 1.9));
            return new BodyDef(shape) { Position = new Vec3(0, 0.65, 0), Mass = 1000, Vehicle = vehicle };
        }
    }
}

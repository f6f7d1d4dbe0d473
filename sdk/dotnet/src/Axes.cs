namespace Tumble
{
    /// <summary>The axes in which a client gives and takes every vector and rotation. Y is up in both.</summary>
    public enum Axes
    {
        /// <summary>The server's: right-handed, with -Z forward.</summary>
        Tumble,
        /// <summary>Left-handed, with +Z forward. These are the server's axes with Z reversed.</summary>
        Unity,
    }

    /// <summary>Converts between the server's axes and a client's. Each conversion is its own inverse.</summary>
    public static class AxesConversions
    {
        /// <summary>For a position, a direction, a velocity or a force.</summary>
        public static Vec3 Vector(this Axes axes, Vec3 v) => axes == Axes.Unity ? new Vec3(v.X, v.Y, 0 - v.Z) : v;

        /// <summary>For an angular velocity, a torque or an axis of rotation.</summary>
        public static Vec3 Spin(this Axes axes, Vec3 v) => axes == Axes.Unity ? new Vec3(0 - v.X, 0 - v.Y, v.Z) : v;

        public static Quat Rotation(this Axes axes, Quat q) =>
            axes == Axes.Unity ? new Quat(0 - q.X, 0 - q.Y, q.Z, q.W) : q;

        /// <summary>Reversing Z swaps which corner of a box has the lower Z.</summary>
        internal static Vec3 Corner(this Axes axes, Vec3 corner, Vec3 opposite) =>
            axes == Axes.Unity ? new Vec3(corner.X, corner.Y, 0 - opposite.Z) : corner;

        /// <summary>Keeps the cross product of a triangle's edges pointing outward.</summary>
        internal static Triangle Winding(this Axes axes, Triangle t) =>
            axes == Axes.Unity ? new Triangle(t.A, t.C, t.B) : t;

        /// <summary>
        /// A hinge's and a ball joint's axes convert as spins, so that their angles keep their signs.
        /// </summary>
        internal static Vec3 JointAxis(this Axes axes, JointKind kind, Vec3 axis) =>
            kind is JointKind.Hinge or JointKind.Ball ? axes.Spin(axis) : axes.Vector(axis);

        /// <summary>For a travel, an angle or a speed on one axis of a generic joint.</summary>
        internal static double Along(this Axes axes, GenericAxis? axis, double value) =>
            axes == Axes.Unity && axis is GenericAxis.LinearZ or GenericAxis.AngularX or GenericAxis.AngularY
                ? 0 - value
                : value;

        internal static JointAxes Linear(this Axes axes, JointAxes free) =>
            axes == Axes.Unity ? new JointAxes { X = free.X, Y = free.Y, Z = Reversed(free.Z) } : free;

        internal static JointAxes Angular(this Axes axes, JointAxes free) =>
            axes == Axes.Unity ? new JointAxes { X = Reversed(free.X), Y = Reversed(free.Y), Z = free.Z } : free;

        private static JointAxis? Reversed(JointAxis? axis)
        {
            if (axis == null) return null;
            var reversed = new JointAxis();
            if (axis.Limits is { } limits) reversed.Limits = new Limits(0 - limits.High, 0 - limits.Low);
            if (axis.Motor is { } motor)
            {
                reversed.Motor = new Motor(motor.MaxForce)
                {
                    Speed = 0 - motor.Speed,
                    Target = 0 - motor.Target,
                    Stiffness = motor.Stiffness,
                    Damping = motor.Damping,
                };
            }
            return reversed;
        }
    }

    public sealed partial class ConnectOptions
    {
        /// <summary>The axes of every vector and rotation that the client gives and takes.</summary>
        public Axes Axes { get; set; }
    }
}

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Tumble.Tests
{
    /// <summary>
    /// The package's public API, with a line for each thing that a program can rely on. The SDK's ApiCompat is not
    /// used, since it misses a change to an event's type or to an argument's default.
    /// </summary>
    internal static class PublicApi
    {
        private const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        public static IEnumerable<string> Lines() => typeof(Client).Assembly.GetExportedTypes()
            .SelectMany(type => Traits(type).Concat(Members(type)).Select(line => type.FullName + line))
            .OrderBy(line => line, StringComparer.Ordinal);

        private static IEnumerable<string> Traits(Type type)
        {
            if (type.IsEnum) return new[] { $" is an enum of {Name(Enum.GetUnderlyingType(type))}" };
            if (IsDelegate(type)) return new[] { " is a delegate" };
            var traits = type.GetInterfaces().Where(each => each.IsVisible).Select(each => $" : {Name(each)}").ToList();
            traits.Add(type.IsValueType ? " is a struct" : type.IsInterface ? " is an interface" : " is a class");
            for (Type? above = type.BaseType; above?.BaseType != null && type.IsClass; above = above.BaseType)
            {
                traits.Add($" : {Name(above)}");
            }
            return traits;
        }

        // Properties, events and operators are there as their methods, such as get_Name and add_Joined.
        private static IEnumerable<string> Members(Type type)
        {
            foreach (FieldInfo field in type.GetFields(Declared).Where(each => !each.IsSpecialName))
            {
                string note = field.IsLiteral ? $" = {Text(field.GetRawConstantValue())}" : Static(field.IsStatic);
                yield return $".{field.Name} -> {Name(field.FieldType)}{note}{(field.IsInitOnly ? " readonly" : "")}";
            }
            foreach (MethodBase method in type.GetMembers(Declared).OfType<MethodBase>())
            {
                if (IsDelegate(type) && method.Name != "Invoke") continue;
                string parameters = string.Join(", ", method.GetParameters().Select(Describe));
                string result = method is MethodInfo info ? $" -> {Name(info.ReturnType)}" : "";
                yield return $".{method.Name.TrimStart('.')}({parameters}){result}{Static(method.IsStatic)}";
            }
        }

        private static string Describe(ParameterInfo parameter)
        {
            string way = parameter.IsOut ? "out " : parameter.IsIn ? "in " : "";
            if (parameter.IsDefined(typeof(ParamArrayAttribute))) way = "params ";
            string otherwise = parameter.IsOptional ? $" = {Text(parameter.RawDefaultValue)}" : "";
            return $"{way}{Name(parameter.ParameterType)} {parameter.Name}{otherwise}";
        }

        private static string Name(Type type) => type.IsGenericType
            ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>"
            : type.Name;

        private static string Text(object? value) =>
            value is string text ? $"\"{text}\"" : FormattableString.Invariant($"{value ?? "default"}");

        private static string Static(bool isStatic) => isStatic ? " static" : "";

        private static bool IsDelegate(Type type) => type.IsSubclassOf(typeof(Delegate));
    }
}

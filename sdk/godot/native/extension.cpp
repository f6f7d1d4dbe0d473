// Registers the class TumbleNative with Godot. The addon's scripts are its only users.

#include "sdk/godot/native/methods.hpp"

namespace tumble::godot {
namespace {

constexpr const char* class_name = "TumbleNative";
constexpr const char* parent_name = "RefCounted";
constexpr std::uint32_t usage_nil_is_variant = 1U << 17;  // Godot's PROPERTY_USAGE_NIL_IS_VARIANT.

GDExtensionClassLibraryPtr library = nullptr;

GDExtensionObjectPtr create_instance(void* /*class_data*/, GDExtensionBool /*notify*/) {
    GDExtensionObjectPtr object =
        GODOT(ClassdbConstructObject, classdb_construct_object)(StringName(parent_name).get());
    GODOT(ObjectSetInstance, object_set_instance)(object, StringName(class_name).get(), new Native);
    return object;
}

void free_instance(void* /*class_data*/, GDExtensionClassInstancePtr instance) {
    auto* native = static_cast<Native*>(instance);
    tumble_destroy(native->client);
    delete native;
}

void call_method(void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
                 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) noexcept {
    const Arguments arguments{{given, static_cast<std::size_t>(count)}, {}};
    const Variant value = static_cast<const Method*>(method)->run(*static_cast<Native*>(instance), arguments);
    GODOT(VariantNewCopy, variant_new_copy)(result, &value);
    error->error = GDEXTENSION_CALL_OK;
}

/// Godot passes Variants to a method with variable arguments, so one function serves them all.
void register_method(StringName& owner, const Method& method) {
    StringName name(method.name);
    StringName unnamed("");
    String no_hint("");
    GDExtensionPropertyInfo result{GDEXTENSION_VARIANT_TYPE_NIL, unnamed.get(), unnamed.get(), 0, no_hint.get(),
                                   usage_nil_is_variant};
    GDExtensionClassMethodInfo info{};
    info.name = name.get();
    info.method_userdata = const_cast<Method*>(&method);
    info.call_func = call_method;
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = 1;
    info.return_value_info = &result;
    GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)(library, owner.get(), &info);
}

void initialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    StringName name(class_name);
    GDExtensionClassCreationInfo4 info{};
    info.is_exposed = 1;
    info.create_instance_func = create_instance;
    info.free_instance_func = free_instance;
    const auto register_class = GODOT(ClassdbRegisterExtensionClass4, classdb_register_extension_class4);
    register_class(library, name.get(), StringName(parent_name).get(), &info);
    for (const Method& method : methods) register_method(name, method);
    const auto register_constant =
        GODOT(ClassdbRegisterExtensionClassIntegerConstant, classdb_register_extension_class_integer_constant);
    for_each_constant([&](const char* constant, GDExtensionInt value) {
        register_constant(library, name.get(), StringName("").get(), StringName(constant).get(), value, 0);
    });
}

void deinitialize(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    GODOT(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)(library, StringName(class_name).get());
}

}  // namespace
}  // namespace tumble::godot

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern "C" EXPORTED GDExtensionBool tumble_godot_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                                                      GDExtensionClassLibraryPtr library,
                                                      GDExtensionInitialization* initialization) {
    tumble::godot::get_proc_address = get_proc_address;
    tumble::godot::library = library;
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, tumble::godot::initialize,
                       tumble::godot::deinitialize};
    return 1;
}

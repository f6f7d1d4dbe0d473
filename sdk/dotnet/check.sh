#!/usr/bin/env bash
# Packs the C# client into BUILD/dotnet, and tests the packages from projects outside the checkout.
# Usage: sdk/dotnet/check.sh BUILD [mono]    BUILD has bin/tumble and lib/libtumble.so, and dotnet is on PATH.
# With FREEZE=VERSION, it also writes the public API to tests/compat/VERSION/samples/csharp/api.txt.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/common.sh
source "$here/../../packaging/common.sh"
build=$(realpath "$1")
runtime=${2:-dotnet}
packages=$build/dotnet
compat=$(realpath "$here/../../tests/compat")
make_work_folder
export NUGET_PACKAGES=$work/nuget

# Builds the project in $work/NAME into its folder out/, with our package as the only source.
compile() {
    dotnet build "$work/$1" --source "$packages" --configuration Release --output "$work/$1/out" \
        --disable-build-servers --verbosity quiet -consoleLoggerParameters:NoSummary "${@:2}"
}

# compile_program NAME FOLDER builds a copy of a project for the runtime.
# For Mono, the native library goes beside the program.
compile_program() {
    cp -r "$2" "$work/$1"
    if [[ $runtime == dotnet ]]; then
        compile "$1"
    else
        sed -i 's/net8.0/netstandard2.1/' "$work/$1"/*.csproj
        compile "$1" -p:CopyLocalLockFileAssemblies=true
        cp "$NUGET_PACKAGES"/tumble.client/*/runtimes/linux-x64/native/libtumble.so "$work/$1/out"
    fi
}

# Unity compiles the sources with none of our project's settings but those in the assembly definition.
check_unity_package() {
    tar -xzf "$packages"/com.tumble.client-*.tgz -C "$work"
    local file
    while IFS= read -r file; do
        [[ -f $file.meta ]] || die "the Unity package has no .meta for $file"
    done < <(find "$work/package" -mindepth 1 ! -name '*.meta')
    cmp "$work/package/Runtime/Plugins/Linux/x86_64/libtumble.so" "$build/lib/libtumble.so"
    echo '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>netstandard2.1</TargetFramework>
        </PropertyGroup></Project>' >"$work/package/Unity.csproj"
    compile package -p:AllowUnsafeBlocks=true -p:LangVersion=9.0 -p:Nullable=disable -p:EnableNETAnalyzers=false
}

run_sample() {
    start_server "$build/bin/tumble" --scene football --log-level error || die "the server did not start"
    "$runtime" "$work/sample/out/Walker.dll" "$address" | tee "$work/sample.log"
    grep -q 'predicted: True' "$work/sample.log" || die "the sample's player was not predicted"
    stop_server
}

# A release's folder has its list of public names, which may only grow, and a program that must still compile and run.
check_release() {
    local release gone
    release=$(basename "${1%/samples/csharp}")
    say "Checking what $release promised, under $runtime"
    [[ -s $1/api.txt ]] || die "$1 has no api.txt: run FREEZE=$release ./dev dotnet"
    gone=$(LC_ALL=C comm -23 "$1/api.txt" "$work/api.txt")
    [[ -z $gone ]] || die "$release promised these, which are gone or changed:"$'\n'"$gone"
    compile_program "$release" "$1"
    (umask 077 && "$build/bin/tumble" keygen >"$work/key")
    start_server "$build/bin/tumble" --scene "$1/scene.json" --key-file "$work/key" --log-level error ||
        die "the server did not start"
    "$runtime" "$work/$release/out/Sample.dll" "$address" "$work/key"
    stop_server
}

[[ $runtime == dotnet || $runtime == mono ]] || die "the runtime is dotnet or mono, not $runtime"
say "dotnet format"
dotnet format whitespace "$here" --folder --verify-no-changes
say "Packing"
rm -rf "$packages"
"$here/pack.py" --linux "$build/lib/libtumble.so" --output "$packages"
cp "$here/Directory.Build.props" "$work"
say "Compiling the Unity package's sources"
check_unity_package
say "Running the tests under $runtime"
compile_program tests "$here/tests"
TUMBLE_PROGRAM=$build/bin/tumble "$runtime" "$work/tests/out/Tumble.Client.Tests.dll"
say "Running the sample under $runtime"
compile_program sample "$here/sample"
run_sample
"$runtime" "$work/tests/out/Tumble.Client.Tests.dll" --api >"$work/api.txt"
[[ -z ${FREEZE:-} ]] || cp "$work/api.txt" "$compat/$FREEZE/samples/csharp"
for folder in "$compat"/*/samples/csharp; do
    check_release "$folder"
done

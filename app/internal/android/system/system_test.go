//go:build platforms

package system

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standIns have the names and signatures that Android documents, and note what is done to them.
var standIns = map[string]string{
	"android.content.ContentResolver": `public class ContentResolver {}`,
	"android.content.pm.PackageManager": `public class PackageManager {
		public boolean hasSystemFeature(String name) { return name.equals("android.software.leanback"); } }`,
	"android.provider.Settings": `public class Settings { public static class Global {
		public static String getString(android.content.ContentResolver r, String key) {
			return r != null && key.equals("device_name") ? "Zo\u00eb's TV \ud83d\udcfa" : null; } } }`,
	"android.net.wifi.WifiManager": `public class WifiManager {
		public class MulticastLock {
			public void acquire() { android.content.Context.log += "+multicast"; }
			public void release() { android.content.Context.log += "-multicast"; } }
		public MulticastLock createMulticastLock(String tag) { return new MulticastLock(); } }`,
	"android.os.PowerManager": `public class PowerManager {
		public class WakeLock { public void acquire() { throw new SecurityException(); } }
		public WakeLock newWakeLock(int flags, String tag) { android.content.Context.log += "wake" + (flags & 0xffff); return new WakeLock(); } }`,
	"android.content.Context": `public class Context {
		public static String log = "";
		public static boolean wifi = true;
		public static Context make() { return new Context(); }
		public String log() { System.gc(); return log; }
		public void unplug() { wifi = false; }
		public Context getApplicationContext() { return this; }
		public ContentResolver getContentResolver() { return new ContentResolver(); }
		public android.content.pm.PackageManager getPackageManager() { return new android.content.pm.PackageManager(); }
		public Object getSystemService(String name) {
			return name.equals("power") ? new android.os.PowerManager() : wifi ? new android.net.wifi.WifiManager() : null; } }`,
}

// startJava returns the environment of a real virtual machine that has the stand-ins, for this thread.
func startJava(t *testing.T) uintptr {
	dir := t.TempDir()
	compile := exec.Command("javac", "-d", dir)
	for name, source := range standIns {
		dot := strings.LastIndex(name, ".")
		path := filepath.Join(dir, name[dot+1:]+".java")
		require.NoError(t, os.WriteFile(path, []byte("package "+name[:dot]+";"+source), 0o600))
		compile.Args = append(compile.Args, path)
	}
	out, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", out)

	library, err := purego.Dlopen("/usr/lib/jvm/default-java/lib/server/libjvm.so", purego.RTLD_NOW)
	require.NoError(t, err)
	type option struct{ text, _ *byte }
	type arguments struct {
		version, count int32
		options        *option
		_              bool
	}
	var options []option
	for _, text := range []string{"-Djava.class.path=" + dir, "-Xcheck:jni", "-Xint", "-Xrs", "-XX:-UsePerfData"} {
		options = append(options, option{text: cString(text)})
	}
	var create func(machine, env *uintptr, args unsafe.Pointer) int32
	purego.RegisterLibFunc(&create, library, "JNI_CreateJavaVM")
	var machine, env uintptr
	runtime.LockOSThread()
	require.Zero(t, create(&machine, &env, unsafe.Pointer(&arguments{version: 0x10006, count: int32(len(options)), options: &options[0]})))
	return env
}

func TestTheCallsWorkInARealVirtualMachine(t *testing.T) {
	c := Context{Env: startJava(t)}
	must := func(calls func(*java)) { require.NoError(t, inJava(c.Env, calls)) }
	must(func(j *java) {
		c.Activity = uintptr(j.keep(j.callStatic("android/content/Context", "make", "()Landroid/content/Context;")))
	})
	log := func() (text string) {
		must(func(j *java) {
			text = j.read(j.call(callObjectMethodA, object(c.Activity), "log", "()Ljava/lang/String;"))
		})
		return text
	}

	name, tv, err := c.Device()
	require.NoError(t, err)
	assert.Equal(t, "Zoë's TV 📺", name)
	assert.True(t, tv)

	lock := MulticastLock()
	for _, held := range []bool{false, true, true, false, true} {
		require.NoError(t, lock.Hold(c, held))
		log()
	}
	assert.Equal(t, "+multicast-multicast+multicast", log())

	screen := ScreenLock()
	require.ErrorContains(t, screen.Hold(c, true), "acquire", "an exception")
	assert.NoError(t, screen.Hold(c, false))
	assert.Contains(t, log(), "wake10")

	must(func(j *java) { j.call(callVoidMethodA, object(c.Activity), "unplug", "()V") })
	assert.ErrorContains(t, MulticastLock().Hold(c, true), "createMulticastLock", "a box without Wi-Fi")
}

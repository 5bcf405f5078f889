//go:build linux

package system

// Context is the activity, and the JNI environment of the calling thread.
type Context struct{ Env, Activity uintptr }

// Device returns the name that its owner gave the device, which may be empty, and whether it is a TV.
func (c Context) Device() (name string, tv bool, err error) {
	err = inJava(c.Env, func(j *java) {
		activity := object(c.Activity)
		packages := j.call(callObjectMethodA, activity, "getPackageManager", "()Landroid/content/pm/PackageManager;")
		leanback := j.text("android.software.leanback")
		tv = uint8(j.call(callBooleanMethodA, packages, "hasSystemFeature", "(Ljava/lang/String;)Z", leanback)) != 0
		resolver := j.call(callObjectMethodA, activity, "getContentResolver", "()Landroid/content/ContentResolver;")
		name = j.read(j.callStatic("android/provider/Settings$Global", "getString",
			"(Landroid/content/ContentResolver;Ljava/lang/String;)Ljava/lang/String;", resolver, j.text("device_name")))
	})
	return name, tv, err
}

// Lock keeps a part of the device from saving power. Any thread may hold it and let it go.
type Lock struct {
	make   func(j *java, activity object) object
	object object
	held   bool
}

const lockTag = "darkcosmos:play"

// MulticastLock has the Wi-Fi chip pass on beacons and Bonjour, which it otherwise may drop.
func MulticastLock() *Lock {
	return &Lock{make: func(j *java, activity object) object {
		return j.call(callObjectMethodA, service(j, activity, "wifi"), "createMulticastLock",
			"(Ljava/lang/String;)Landroid/net/wifi/WifiManager$MulticastLock;", j.text(lockTag))
	}}
}

// ScreenLock keeps the screen bright. A window's flag would too, but only the UI thread may set that.
func ScreenLock() *Lock {
	const screenBright, onAfterRelease = 0x0000000a, 0x20000000
	return &Lock{make: func(j *java, activity object) object {
		return j.call(callObjectMethodA, service(j, activity, "power"), "newWakeLock",
			"(ILjava/lang/String;)Landroid/os/PowerManager$WakeLock;", screenBright|onAfterRelease, j.text(lockTag))
	}}
}

func service(j *java, activity object, name string) object {
	application := j.call(callObjectMethodA, activity, "getApplicationContext", "()Landroid/content/Context;")
	return j.call(callObjectMethodA, application, "getSystemService", "(Ljava/lang/String;)Ljava/lang/Object;", j.text(name))
}

// Hold takes the lock, or lets it go. The error is for a device that has none, such as a TV box without Wi-Fi.
func (l *Lock) Hold(c Context, held bool) error {
	if l.held == held {
		return nil
	}
	return inJava(c.Env, func(j *java) {
		if l.object == 0 {
			l.object = j.keep(l.make(j, object(c.Activity)))
		}
		j.call(callVoidMethodA, l.object, map[bool]string{true: "acquire", false: "release"}[held], "()V")
		if j.failed == "" {
			l.held = held
		}
	})
}

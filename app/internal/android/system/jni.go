//go:build linux

package system

import (
	"errors"
	"unicode/utf16"
	"unsafe"

	"github.com/ebitengine/purego"
)

// The places in JNI's table of functions, which its specification fixes.
const (
	findClass              = 6
	exceptionClear         = 17
	pushLocalFrame         = 19
	popLocalFrame          = 20
	newGlobalRef           = 21
	getObjectClass         = 31
	getMethodID            = 33
	callObjectMethodA      = 36
	callBooleanMethodA     = 39
	callVoidMethodA        = 63
	getStaticMethodID      = 113
	callStaticObjectMethod = 116
	getStringLength        = 164
	newStringUTF           = 167
	getStringRegion        = 220
	exceptionCheck         = 228
)

// object is a reference to a Java object, or 0 for null.
type object uintptr

// java makes calls on the thread that env belongs to. After one has failed the others do nothing, and return 0.
// It is written in Go, and not in C, so that it can be compiled and run without Android's headers.
type java struct {
	env    uintptr
	failed string
}

// inJava runs calls, and frees the references that they made.
func inJava(env uintptr, calls func(*java)) error {
	const references = 32
	j := &java{env: env}
	j.raw(pushLocalFrame, references)
	calls(j)
	j.raw(popLocalFrame, 0)
	if j.failed != "" {
		return errors.New("Android has refused " + j.failed)
	}
	return nil
}

//go:uintptrescapes
func (j *java) raw(function int, args ...uintptr) uintptr {
	table := **(***[exceptionCheck + 1]uintptr)(unsafe.Pointer(&j.env))
	result, _, _ := purego.SyscallN(table[function], append([]uintptr{j.env}, args...)...)
	return result
}

//go:uintptrescapes
func (j *java) checked(what string, function int, args ...uintptr) uintptr {
	if j.failed != "" {
		return 0
	}
	result := j.raw(function, args...)
	if uint8(j.raw(exceptionCheck)) != 0 {
		j.raw(exceptionClear)
		j.failed = what
		return 0
	}
	return result
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func (j *java) text(ascii string) object {
	return object(j.checked(ascii, newStringUTF, uintptr(unsafe.Pointer(cString(ascii)))))
}

func (j *java) read(text object) string {
	if text == 0 {
		return ""
	}
	length := int32(j.checked("a text", getStringLength, uintptr(text)))
	units := make([]uint16, length+1)
	j.checked("a text", getStringRegion, uintptr(text), 0, uintptr(length), uintptr(unsafe.Pointer(&units[0])))
	return string(utf16.Decode(units[:length]))
}

// call calls a method by one of the call… functions. Its arguments are objects or ints.
func (j *java) call(function int, on object, name, signature string, args ...object) object {
	if on == 0 && j.failed == "" {
		j.failed = name
	}
	class := j.checked(name, getObjectClass, uintptr(on))
	return j.invoke(function, getMethodID, uintptr(on), class, name, signature, args)
}

func (j *java) callStatic(className, name, signature string, args ...object) object {
	class := j.checked(className, findClass, uintptr(unsafe.Pointer(cString(className))))
	return j.invoke(callStaticObjectMethod, getStaticMethodID, class, class, name, signature, args)
}

func (j *java) invoke(function, lookUp int, on, class uintptr, name, signature string, args []object) object {
	method := j.checked(name, lookUp, class, uintptr(unsafe.Pointer(cString(name))), uintptr(unsafe.Pointer(cString(signature))))
	// A jvalue has eight bytes, and every Android CPU is little-endian.
	values := make([]uint64, len(args)+1)
	for i, arg := range args {
		values[i] = uint64(arg)
	}
	return object(j.checked(name, function, on, method, uintptr(unsafe.Pointer(&values[0]))))
}

// keep makes a reference that outlives inJava.
func (j *java) keep(o object) object {
	return object(j.checked("a reference", newGlobalRef, uintptr(o)))
}

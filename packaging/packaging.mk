# Packages and installation. The root Makefile includes this; see docs/installing.md.
PREFIX ?= $(HOME)/.local
FYNE_VERSION := v1.7.4
FYNE := bin/fyne-$(FYNE_VERSION)
IOS_CERTIFICATE ?= Apple Development
IOS_PROFILE ?= XCWildcard

.PHONY: install package android ios platforms

install: build
	cp packaging/install.sh packaging/darkcosmos.desktop bin/
	cp assets/icon.png bin/darkcosmos.png
	bin/install.sh "$(PREFIX)"

package: $(FYNE)
	@scripts/deps.sh package
	$(MAKE) relay-build
	packaging/package.sh "$(CURDIR)/$(FYNE)" $(PARTS)

# The fyne tool raises the build number in FyneApp.toml, which is put back.
android: $(FYNE) page
	@test -n "$$ANDROID_HOME$$ANDROID_NDK_HOME" || { echo "Install the Android SDK and NDK, and set ANDROID_HOME." >&2; exit 1; }
	mkdir -p dist
	packaging/android/patch-fyne.sh bin/android
	$(call apk,assets/icon.png,android)
	$(call apk,packaging/android/banner.png,android-tv)

define apk
cp FyneApp.toml bin/; GOFLAGS="$$(go env GOFLAGS) -modfile=$(CURDIR)/bin/android/go.mod" $(FYNE) package --os android --icon $(1); \
	status=$$?; cp bin/FyneApp.toml .; exit $$status
mv *.apk dist/darkcosmos-$(2).apk
endef

# The packages for other systems, run here: docs/installing.md.
platforms:
	@scripts/deps.sh platforms
	$(MAKE) package PARTS="linux arm64 windows"
	go test -tags platforms -count=1 -p 1 -timeout 30m ./test/platforms ./app/internal/android/system

ios: $(FYNE) page
	@command -v xcodebuild >/dev/null || { echo "An iOS build needs a Mac with Xcode." >&2; exit 1; }
	packaging/apple-app.sh "$(CURDIR)/$(FYNE)" dist/ios ios "$(IOS_CERTIFICATE)" "$(IOS_PROFILE)"

$(FYNE):
	@scripts/deps.sh build
	GOBIN="$(CURDIR)/bin" go install fyne.io/tools/cmd/fyne@$(FYNE_VERSION)
	mv bin/fyne $@

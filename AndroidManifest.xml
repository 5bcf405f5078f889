<?xml version="1.0" encoding="utf-8"?>
<!-- The fyne tool reads this file only beside package main. It adds the SDK levels. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
	package="games.darkcosmos.app" android:versionCode="2" android:versionName="1.1.0">

	<!-- The tool packs no further picture, so the package for TVs is built with the banner as its icon. -->
	<application android:label="Dark Cosmos" android:icon="@mipmap/ic_launcher" android:banner="@mipmap/ic_launcher">
		<activity android:name="org.golang.app.GoNativeActivity" android:label="Dark Cosmos" android:exported="true"
			android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|keyboardHidden|keyboard|navigation|uiMode"
			android:theme="@style/SplashTheme">
			<meta-data android:name="android.app.lib_name" android:value="darkcosmos" />
			<intent-filter>
				<action android:name="android.intent.action.MAIN" />
				<category android:name="android.intent.category.LAUNCHER" />
				<category android:name="android.intent.category.LEANBACK_LAUNCHER" />
			</intent-filter>
			<intent-filter>
				<action android:name="android.intent.action.VIEW" />
				<category android:name="android.intent.category.DEFAULT" />
				<category android:name="android.intent.category.BROWSABLE" />
				<data android:scheme="darkcosmos" />
			</intent-filter>
		</activity>
	</application>

	<uses-permission android:name="android.permission.INTERNET" />
	<uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" />
	<uses-permission android:name="android.permission.ACCESS_WIFI_STATE" />
	<uses-permission android:name="android.permission.CHANGE_WIFI_MULTICAST_STATE" />
	<uses-permission android:name="android.permission.WAKE_LOCK" />

	<!-- One package serves phones, and TV boxes that have no touch screen and no Wi-Fi. -->
	<uses-feature android:name="android.hardware.touchscreen" android:required="false" />
	<uses-feature android:name="android.hardware.wifi" android:required="false" />
	<uses-feature android:name="android.software.leanback" android:required="false" />
</manifest>

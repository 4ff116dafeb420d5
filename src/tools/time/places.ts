export interface ListedPlace {
  zone: string;
  /** The English name comes first. */
  names: string[];
}

/**
 * What Intl does not know: cities that no zone is named after, Chinese names of cities, and states.
 * Commas separate places, and `=` separates the names of one place. A name under two zones is ambiguous.
 */
const NAMES_BY_ZONE: Record<string, string> = {
  "Asia/Shanghai": `China=中国=中國=CN=PRC, Beijing=北京=Peking, Shanghai=上海, Guangzhou=广州=廣州, Shenzhen=深圳,
    Tianjin=天津, Chongqing=重庆=重慶, Chengdu=成都, Hangzhou=杭州, Wuhan=武汉=武漢, Xi'an=西安, Nanjing=南京,
    Suzhou=苏州=蘇州, Zhengzhou=郑州, Changsha=长沙, Shenyang=沈阳, Qingdao=青岛=青島, Jinan=济南, Harbin=哈尔滨,
    Changchun=长春, Dalian=大连, Xiamen=厦门=廈門, Fuzhou=福州, Hefei=合肥, Kunming=昆明, Nanning=南宁, Guiyang=贵阳,
    Nanchang=南昌, Taiyuan=太原, Shijiazhuang=石家庄, Lanzhou=兰州, Xining=西宁, Yinchuan=银川, Hohhot=呼和浩特,
    Lhasa=拉萨, Urumqi=乌鲁木齐, Kashgar=喀什, Haikou=海口, Sanya=三亚, Ningbo=宁波, Wuxi=无锡, Foshan=佛山,
    Dongguan=东莞, Zhuhai=珠海, Wenzhou=温州, Guilin=桂林, Luoyang=洛阳, Yantai=烟台, Quanzhou=泉州, Changzhou=常州,
    Xuzhou=徐州, Nantong=南通, Shaoxing=绍兴, Yangzhou=扬州, Tangshan=唐山, Baoding=保定, Shantou=汕头, Huizhou=惠州,
    Yiwu=义乌, Lijiang=丽江, Guangdong=广东, Zhejiang=浙江, Jiangsu=江苏, Shandong=山东, Sichuan=四川, Fujian=福建,
    Hubei=湖北, Hunan=湖南, Henan=河南, Hebei=河北, Anhui=安徽, Jiangxi=江西, Shaanxi=陕西, Shanxi=山西, Yunnan=云南,
    Guizhou=贵州, Guangxi=广西, Hainan=海南, Liaoning=辽宁, Jilin=吉林, Heilongjiang=黑龙江, Gansu=甘肃, Qinghai=青海,
    Ningxia=宁夏, Xinjiang=新疆, Tibet=西藏, Inner Mongolia=内蒙古`,
  "Asia/Hong_Kong": "Hong Kong=香港=HK",
  "Asia/Macau": "Macau=澳门=澳門=Macao",
  "Asia/Taipei": "Taipei=台北=臺北, Kaohsiung=高雄, Taichung=台中=臺中, Tainan=台南=臺南, Hsinchu=新竹",
  "Asia/Tokyo": `Tokyo=东京=東京, Osaka=大阪, Kyoto=京都, Yokohama=横滨=橫濱, Nagoya=名古屋, Sapporo=札幌,
    Fukuoka=福冈, Kobe=神户, Hiroshima=广岛, Okinawa=冲绳`,
  "Asia/Seoul": "Seoul=首尔=首爾=汉城, Busan=釜山, Incheon=仁川, Jeju=济州=济州岛, Korea",
  "Asia/Pyongyang": "Pyongyang=平壤",
  "Asia/Ulaanbaatar": "Ulaanbaatar=乌兰巴托",
  "Asia/Singapore": "Singapore=新加坡",
  "Asia/Kuala_Lumpur": "Kuala Lumpur=吉隆坡, Penang=槟城",
  "Asia/Bangkok": "Bangkok=曼谷, Chiang Mai=清迈, Phuket=普吉=普吉岛",
  "Asia/Ho_Chi_Minh": "Ho Chi Minh City=胡志明=Saigon=西贡, Hanoi=河内, Da Nang=岘港",
  "Asia/Phnom_Penh": "Phnom Penh=金边",
  "Asia/Vientiane": "Vientiane=万象",
  "Asia/Yangon": "Yangon=仰光",
  "Asia/Jakarta": "Jakarta=雅加达, Surabaya=泗水, Bandung=万隆",
  "Asia/Makassar": "Denpasar=Bali=巴厘岛",
  "Asia/Manila": "Manila=马尼拉, Cebu=宿务",
  "Asia/Kolkata": `New Delhi=新德里, Delhi=德里, Mumbai=孟买=Bombay, Bengaluru=班加罗尔=Bangalore, Kolkata=加尔各答,
    Chennai=金奈, Hyderabad=海得拉巴, Pune=浦那, Ahmedabad, Jaipur`,
  "Asia/Kathmandu": "Kathmandu=加德满都",
  "Asia/Dhaka": "Dhaka=达卡",
  "Asia/Colombo": "Colombo=科伦坡",
  "Asia/Karachi": "Karachi=卡拉奇, Islamabad=伊斯兰堡, Lahore=拉合尔",
  "Asia/Kabul": "Kabul=喀布尔",
  "Asia/Tashkent": "Tashkent=塔什干",
  "Asia/Almaty": "Almaty=阿拉木图, Astana=阿斯塔纳",
  "Asia/Tehran": "Tehran=德黑兰",
  "Asia/Baghdad": "Baghdad=巴格达",
  "Asia/Dubai": "Dubai=迪拜=杜拜, Abu Dhabi=阿布扎比, UAE=阿联酋",
  "Asia/Qatar": "Doha=多哈",
  "Asia/Riyadh": "Riyadh=利雅得, Jeddah=吉达, Mecca=麦加",
  "Asia/Jerusalem": "Jerusalem=耶路撒冷, Tel Aviv=特拉维夫",
  "Europe/Istanbul": "Istanbul=伊斯坦布尔, Ankara=安卡拉, Turkey",
  "Europe/Moscow": "Moscow=莫斯科, Saint Petersburg=圣彼得堡",
  "Europe/Kyiv": "Kyiv=基辅, Odesa=敖德萨, Kharkiv, Lviv",
  "Europe/London": `London=伦敦=倫敦, Manchester=曼彻斯特, Birmingham=伯明翰, Liverpool=利物浦, Edinburgh=爱丁堡,
    Glasgow=格拉斯哥, Oxford=牛津, Cambridge=剑桥, Bristol, Leeds, Cardiff, Belfast, England=英格兰, Scotland=苏格兰, Wales`,
  "Europe/Dublin": "Dublin=都柏林",
  "Europe/Lisbon": "Lisbon=里斯本, Porto=波尔图",
  "Europe/Madrid": "Madrid=马德里, Barcelona=巴塞罗那, Valencia, Seville=塞维利亚",
  "Europe/Paris": "Paris=巴黎, Lyon=里昂, Marseille=马赛, Nice=尼斯, Toulouse, Bordeaux=波尔多",
  "Europe/Brussels": "Brussels=布鲁塞尔, Antwerp",
  "Europe/Amsterdam": "Amsterdam=阿姆斯特丹, Rotterdam=鹿特丹, The Hague=海牙",
  "Europe/Berlin": `Berlin=柏林, Munich=慕尼黑=München, Frankfurt=法兰克福, Hamburg=汉堡, Cologne=科隆=Köln,
    Stuttgart=斯图加特, Düsseldorf=杜塞尔多夫`,
  "Europe/Zurich": "Zurich=苏黎世, Geneva=日内瓦, Bern=伯尔尼, Basel",
  "Europe/Rome": "Rome=罗马=羅馬, Milan=米兰, Venice=威尼斯, Florence=佛罗伦萨, Naples=那不勒斯, Turin=都灵",
  "Europe/Vienna": "Vienna=维也纳",
  "Europe/Prague": "Prague=布拉格",
  "Europe/Warsaw": "Warsaw=华沙, Kraków",
  "Europe/Budapest": "Budapest=布达佩斯",
  "Europe/Athens": "Athens=雅典",
  "Europe/Copenhagen": "Copenhagen=哥本哈根",
  "Europe/Oslo": "Oslo=奥斯陆",
  "Europe/Stockholm": "Stockholm=斯德哥尔摩, Gothenburg=哥德堡",
  "Europe/Helsinki": "Helsinki=赫尔辛基",
  "Atlantic/Reykjavik": "Reykjavik=雷克雅未克",
  "Africa/Cairo": "Cairo=开罗, Alexandria",
  "Africa/Casablanca": "Casablanca=卡萨布兰卡, Rabat, Marrakesh",
  "Africa/Lagos": "Lagos=拉各斯, Abuja=阿布贾",
  "Africa/Nairobi": "Nairobi=内罗毕",
  "Africa/Addis_Ababa": "Addis Ababa=亚的斯亚贝巴",
  "Africa/Johannesburg": "Johannesburg=约翰内斯堡, Cape Town=开普敦, Pretoria, Durban",
  "America/New_York": `New York=纽约=紐約=NYC=NY, Washington=华盛顿=華盛頓=Washington DC=华盛顿特区=DC, Boston=波士顿,
    Philadelphia=费城, Miami=迈阿密, Atlanta=亚特兰大, Orlando=奥兰多, Pittsburgh=匹兹堡, Baltimore, Charlotte, Cleveland,
    Columbus, Tampa, Connecticut=CT, Delaware, Florida=FL, GA, Maine=ME, Maryland=MD, Massachusetts=MA, New Hampshire=NH,
    New Jersey=NJ, North Carolina=NC, Ohio=OH, Pennsylvania=PA, Rhode Island=RI, South Carolina=SC, Vermont=VT,
    Virginia=VA, West Virginia=WV, Kentucky=KY, Tennessee=TN, Eastern`,
  "America/Detroit": "Detroit=底特律, Michigan=MI",
  "America/Indiana/Indianapolis": "Indianapolis, Indiana",
  "America/Chicago": `Chicago=芝加哥, Houston=休斯顿=休斯敦, Dallas=达拉斯, Austin=奥斯汀, San Antonio, New Orleans=新奥尔良,
    Minneapolis, Nashville, Memphis, Milwaukee, Saint Louis, Texas=TX=得州=德州=得克萨斯, Alabama=AL, Arkansas=AR,
    Illinois=IL, Iowa=IA, Kansas=KS, Louisiana, Minnesota=MN, Mississippi=MS, Missouri=MO, Nebraska=NE, North Dakota=ND,
    Oklahoma=OK, South Dakota=SD, Wisconsin=WI, Kentucky=KY, Tennessee=TN`,
  "America/Denver": `Denver=丹佛, Salt Lake City=盐湖城, Albuquerque, El Paso, Colorado=CO, Idaho, Montana=MT, New Mexico=NM,
    Utah=UT, Wyoming=WY, Texas=TX=得州=德州=得克萨斯`,
  "America/Phoenix": "Phoenix=凤凰城, Tucson, Arizona=AZ",
  "America/Los_Angeles": `Los Angeles=洛杉矶=洛杉磯=LA, San Francisco=旧金山=舊金山=三藩=SF, Seattle=西雅图=西雅圖,
    San Diego, San Jose=圣何塞, Las Vegas=拉斯维加斯, Portland=波特兰, Sacramento, Palo Alto, Mountain View, Cupertino,
    Silicon Valley=硅谷, California=加州=加利福尼亚, Nevada=NV, Oregon=OR, Washington State, Pacific`,
  "America/Anchorage": "Anchorage=安克雷奇, Alaska=AK=阿拉斯加",
  "Pacific/Honolulu": "Honolulu=檀香山=火奴鲁鲁, Hawaii=HI=夏威夷",
  "America/Toronto": "Toronto=多伦多=多倫多, Ottawa=渥太华, Montreal=蒙特利尔, Quebec=魁北克=QC, Ontario=ON",
  "America/Edmonton": "Calgary=卡尔加里, Alberta=AB",
  "America/Vancouver": "Vancouver=温哥华=溫哥華, British Columbia=BC",
  "America/Mexico_City": "Mexico City=墨西哥城, Guadalajara",
  "America/Havana": "Havana=哈瓦那",
  "America/Bogota": "Bogotá=波哥大, Medellín",
  "America/Guayaquil": "Quito=基多",
  "America/Lima": "Lima=利马",
  "America/Santiago": "Santiago=圣地亚哥",
  "America/Argentina/Buenos_Aires": "Buenos Aires=布宜诺斯艾利斯",
  "America/Sao_Paulo": "São Paulo=圣保罗, Rio de Janeiro=里约热内卢=里约=Rio, Brasília=巴西利亚",
  "Australia/Sydney": "Sydney=悉尼=雪梨, Canberra=堪培拉",
  "Australia/Melbourne": "Melbourne=墨尔本",
  "Australia/Brisbane": "Brisbane=布里斯班, Gold Coast=黄金海岸",
  "Australia/Perth": "Perth=珀斯",
  "Pacific/Auckland": "Auckland=奥克兰, Wellington=惠灵顿, Christchurch=基督城",
};

export const places: ListedPlace[] = Object.entries(NAMES_BY_ZONE).flatMap(([zone, list]) =>
  list.split(",").map((place) => ({ zone, names: place.trim().split("=") })),
);

/** One spelling for "São Paulo", "sao_paulo" and "SAO PAULO", or for 北京, 北京市 and 北京时间. */
export function placeKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .trim()
    .replace(/^the\s+/, "")
    .replace(/^saint\b/, "st")
    .replace(/\s(standard\s)?time$|\scity$/, "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/(?<=..)(市|省)?(标准|標準)?(时间|時間)?$/u, "");
}
